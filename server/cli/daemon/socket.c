#include "cli/daemon/socket.h"

#include "base/path.h"
#include "cli/arguments.h"
#include "lsp/session/server.h"
#include "project/files/files.h"
#include "protocol/json_read.h"
#include "protocol/json_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { GREETING_MS = 10000, GREETING_BYTES = 512, NAME_BYTES = sizeof "/hipls/01234567.sock" };

static uint32_t identity(Arena *arena) {
  char program[4096];
  size_t size = sizeof program;
  if (uv_exepath(program, &size) < 0) program[size = 0] = '\0';
  return str_hash(str_format(arena, HIPLS_VERSION " %s %llu %.*s %.*s", program,
                             (unsigned long long)file_info((Str){program, size}).stamp,
                             STR_ARG(str_from(getenv("ROCM_PATH"))),
                             STR_ARG(str_from(getenv("CUDA_PATH")))));
}

Str daemon_socket_path(Arena *arena) {
  Str runtime = str_from(getenv("XDG_RUNTIME_DIR"));
  bool has_runtime = path_is_absolute(runtime) && file_info(runtime).type == FILE_FOLDER &&
                     runtime.len + NAME_BYTES <= sizeof((struct sockaddr_un){0}).sun_path;
  Str folder = has_runtime ? path_resolve(arena, runtime, STR("hipls"))
                           : str_format(arena, "/tmp/hipls-%u", (unsigned)getuid());
  struct stat status;
  (void)mkdir(folder.ptr, S_IRWXU);
  if (lstat(folder.ptr, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid() &&
      (status.st_mode & (S_IRWXG | S_IRWXO)) == 0)
    return str_format(arena, "%s/%08x.sock", folder.ptr, identity(arena));
  complain("%s must be a folder of yours that nobody else can enter", folder.ptr);
  return STR("");
}

bool write_fully(int descriptor, Str bytes) {
  while (bytes.len) {
    ssize_t count = write(descriptor, bytes.ptr, bytes.len);
    if (count >= 0)
      bytes = str_skip(bytes, (size_t)count);
    else if (errno == EAGAIN)
      (void)poll(&(struct pollfd){descriptor, POLLOUT}, 1, -1);
    else if (errno != EINTR)
      return false;
  }
  return true;
}

static bool send_greeting(int socket, const json_t *flags) {
  Arena arena = {0};
  JsonWriter out = {{&arena}};
  put_value(&out, NULL, flags);
  Str body = str_format(
      &arena, "{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"" METHOD_JOIN "\",\"params\":%.*s}",
      STR_ARG(json_written(&out)));
  bool is_sent =
      write_fully(socket, str_format(&arena, "Content-Length: %zu\r\n\r\n%s", body.len, body.ptr));
  arena_release(&arena);
  return is_sent;
}

/* The daemon says nothing more until the editor speaks, so nothing is read ahead. */
static void await_answer(DaemonLine *line) {
  FrameReader reader = {0};
  Frame frame = {0};
  while (!frame_reader_next(&reader, &frame)) {
    line->is_stuck = poll(&(struct pollfd){line->socket, POLLIN}, 1, GREETING_MS) == 0;
    if (line->is_stuck) break;
    ssize_t count = read(line->socket, frame_reader_space(&reader, GREETING_BYTES), GREETING_BYTES);
    if (count <= 0) break;
    frame_reader_commit(&reader, (size_t)count);
  }
  json_t *answer = frame.bytes.len ? json_loadb(frame.bytes.ptr, frame.bytes.len, 0, NULL) : NULL;
  line->process_id = (int)json_integer_value(json_at(answer, "result.processId"));
  json_decref(answer);
  frame_reader_release(&reader);
}

DaemonLine daemon_call(Str path, const json_t *flags) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  memcpy(address.sun_path, path.ptr, path.len);
  DaemonLine line = {socket(AF_UNIX, SOCK_STREAM, 0)};
  if (line.socket < 0) return line;
  (void)fcntl(line.socket, F_SETFD, FD_CLOEXEC);
  if (connect(line.socket, (struct sockaddr *)&address, sizeof address) == 0 &&
      send_greeting(line.socket, flags))
    await_answer(&line);
  if (line.process_id > 0) return line;
  close(line.socket);
  return (DaemonLine){-1, 0, line.is_stuck};
}
