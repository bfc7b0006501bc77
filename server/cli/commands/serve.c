/* Serves one editor, over standard input and output or over its pipe or port. */
#include "cli/arguments.h"
#include "cli/daemon/relay.h"
#include "lsp/session/lifecycle.h"
#include "lsp/session/server.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

/* Whatever else writes to standard output then reaches the log, and not the editor. */
static int open_standard_streams(uv_loop_t *loop, Transport **transport) {
  int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
  int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  if (input < 0 || output < 0) return UV_EBADF;
  (void)dup2(STDERR_FILENO, STDOUT_FILENO);
  if (isatty(input))
    complain("waiting for an editor to speak LSP; for the command line, see `hipls --help`");
  return transport_open(loop, input, output, transport);
}

/* -1 for what is no number from 1 to `most`. */
static int read_number(Str text, int most) {
  char *end;
  long number = strtol(text.ptr, &end, 10);
  return *end || number <= 0 || number > most ? -1 : (int)number;
}

/* 0 if none is given, and -1 for what is no process id. */
static int read_process_id(const Invocation *invocation) {
  if (!flag_given(invocation, "--clientProcessId")) return 0;
  return read_number(flag_value(invocation, "--clientProcessId", ""), INT_MAX);
}

/* Likewise. LSP lets the port follow --socket, or come with --port. */
static int read_port(const Invocation *invocation) {
  if (!flag_given(invocation, "--socket") && !flag_given(invocation, "--port")) return 0;
  Str socket = flag_value(invocation, "--socket", ""), port = flag_value(invocation, "--port", "");
  if (socket.len && port.len && !str_eq(socket, port)) return -1;
  return read_number(port.len ? port : socket, UINT16_MAX);
}

static int run(Invocation *invocation) {
  int process_id = read_process_id(invocation);
  if (process_id < 0) return complain("--clientProcessId takes the number of a process");
  int port = read_port(invocation);
  if (port < 0)
    return complain("--socket and --port take one port of this machine, from 1 to 65535");
  if (invocation->operands.len)
    return complain("the server takes no files; try `hipls check %s`",
                    invocation->operands.items[0].ptr);
  (void)signal(SIGPIPE, SIG_IGN);
  uv_disable_stdio_inheritance(); /* or the workers would hold the editor's descriptors */

  Str pipe = flag_value(invocation, "--pipe", "");
  if (port && (pipe.len || flag_given(invocation, "--stdio")))
    return complain("the server talks over only one of --stdio, --pipe and --socket");
  if (flag_given(invocation, "--shared")) {
    if (pipe.len || port)
      return complain("--shared talks over standard input and output, not %s",
                      port ? "--socket" : "--pipe");
    relay_to_daemon(invocation, process_id);
  }

  uv_loop_t loop;
  int err = uv_loop_init(&loop);
  if (err < 0) return complain("cannot start: %s", uv_strerror(err));
  Server server = {&loop, server_close};
  Transport *transport = NULL;
  err = port       ? transport_connect_port(&loop, (uint16_t)port, &transport)
        : pipe.len ? transport_connect(&loop, pipe.ptr, &transport)
                   : open_standard_streams(&loop, &transport);
  if (err == 0) {
    Client *client = server_add_client(&server, transport, invocation->overrides);
    if (process_id) client_watch_process(client, process_id);
  }
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  if (err < 0 && port)
    return complain(
        "cannot connect to port %d of this machine: %s; the editor must listen there first", port,
        uv_strerror(err));
  if (err < 0)
    return complain("cannot use %s: %s", pipe.len ? pipe.ptr : "standard input and output",
                    uv_strerror(err));
  return server.last_exit_was_orderly ? EXIT_DONE : EXIT_FOUND;
}

static const Flag FLAGS[] = {
    {"--stdio", FLAG_SWITCH, NULL, "talk over standard input and output (default)"},
    {"--pipe", FLAG_VALUE, "NAME", "connect to the editor's pipe or socket instead"},
    {"--socket", FLAG_OPTIONAL_VALUE, "PORT",
     "connect to the editor's TCP port on this machine instead"},
    {"--port", FLAG_VALUE, "PORT", "the same, or the port for a --socket that has none"},
    {"--clientProcessId", FLAG_VALUE, "N", "exit when the process with this id exits"},
    {"--shared", FLAG_SWITCH, NULL, "use the shared daemon, and start it if it is not running"},
    {0},
};

const Command command_serve = {
    "serve", "", "Run the language server for an editor. This is the default.", FLAGS, run};
