/* Picks the subcommand. With none, hipls serves LSP. */
#include "base/path.h"
#include "cli/commands.h"

#include <signal.h>
#include <stdio.h>
#include <uv.h>

static void print_help(void) {
  puts("hipls ports CUDA to HIP, in an editor or from the command line.\n\n"
       "Usage: hipls [COMMAND] [FLAG]... [OPERAND]...\n");
  for (size_t i = 0; command_at(i); i++)
    printf("  %-10s%s\n", command_at(i)->name, command_at(i)->summary);
  puts("\n`hipls COMMAND --help` lists a command's own flags; `hipls --version` gives the "
       "version.\n");
  print_common_flags();
  puts("\nExit status: 0 for success, 1 if problems were found, 2 for a usage error or unreadable "
       "input.");
}

static const Command *find_command(Str name) {
  const Command *nearest = command_at(0);
  for (size_t i = 0; command_at(i); i++) {
    if (str_is(name, command_at(i)->name)) return command_at(i);
    if (str_distance(name, str_from(command_at(i)->name)) <
        str_distance(name, str_from(nearest->name)))
      nearest = command_at(i);
  }
  if (str_distance(name, str_from(nearest->name)) <= 2)
    complain("there is no command \"%s\"; did you mean \"%s\"?", name.ptr, nearest->name);
  else
    complain(
        "there is no command \"%s\"; to port a file, use `hipls port FILE`, or see `hipls --help`",
        name.ptr);
  return NULL;
}

static int run_command(const Command *command, char **arguments) {
  Arena arena = {0};
  Invocation invocation = {&arena, command};
  int status = invocation_parse(&invocation, arguments) ? EXIT_DONE : EXIT_BAD_USE;
  if (status == EXIT_DONE && invocation.wants_help)
    print_command_help(command);
  else if (status == EXIT_DONE)
    status = command->run(&invocation);
  invocation_free(&invocation);
  arena_release(&arena);
  return status;
}

static int run(char **arguments) {
  Str first = str_from(arguments[0]);
  if (str_in(first, "--version -V")) {
    puts("hipls " HIPLS_VERSION);
    return EXIT_DONE;
  }
  if (str_is(first, "help") && arguments[1]) return run((char *[]){arguments[1], "--help", NULL});
  if (str_in(first, "--help -h help")) {
    print_help();
    return EXIT_DONE;
  }
  bool names_command = first.len && first.ptr[0] != '-';
  const Command *command = names_command ? find_command(first) : &command_serve;
  if (!command) return EXIT_BAD_USE;

  return run_command(command, arguments + names_command);
}

int main(int argc, char **argv) {
  argv = uv_setup_args(argc, argv); /* uv_exepath() rests on it */
#ifdef SIGXFSZ
  (void)signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
#endif
  bool stands_in = argc > 0 && str_is(path_name(str_from(argv[0])), "hipify-perl");
  int status = stands_in ? run_command(&command_hipify, argv + 1) : run(argv + (argc > 0));
  if (fflush(stdout) != 0 || ferror(stdout)) return complain("cannot write to standard output");
  return status;
}
