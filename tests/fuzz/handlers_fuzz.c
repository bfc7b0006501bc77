/*
 * Plays a client that sends anything in any order. The server must write nothing but JSON, and
 * answer each request once. The input fills the holes of fixed messages, so that no URI ever
 * leads outside the fuzzer's own folder.
 */
#include "base/path.h"
#include "lsp/session/server.h"
#include "project/files/files.h"
#include "protocol/json_read.h"
#include "protocol/json_writer.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_MESSAGES = 48, READ_BYTES = 64 << 10 };

/* U is a URI, T a text, N a number, P a position, R a range, and A the last code action. */
#define DOCUMENT "'textDocument':{'uri':@U,'version':@N}"
#define COMMAND(name, members)                                                                     \
  "workspace/executeCommand {'command':'" name "','arguments':[{" members "}]}"
static const char *const NOTIFICATIONS[] = {
    "textDocument/didOpen {'textDocument':{'uri':@U,'languageId':'cuda','version':@N,'text':@T}}",
    "textDocument/didChange {" DOCUMENT ",'contentChanges':[{'range':@R,'text':@T}]}",
    "textDocument/didChange {" DOCUMENT ",'contentChanges':[{'text':@T}]}",
    "textDocument/didSave {" DOCUMENT "}",
    "textDocument/didClose {" DOCUMENT "}",
    "workspace/didChangeConfiguration {'settings':{'hipls':{'renames':@T,'arch':[@T],'skip':@T}}}",
    "workspace/didChangeConfiguration {'settings':{'hipls':{'defines':[@T],'exempt':[@T]}}}",
    "workspace/didChangeWatchedFiles {'changes':[{'uri':@U,'type':@N}]}",
    "$/cancelRequest {'id':@N}",
    "window/workDoneProgress/cancel {'token':@N}",
};
static const char *const REQUESTS[] = {
    "textDocument/hover {" DOCUMENT ",'position':@P}",
    "textDocument/codeAction {" DOCUMENT ",'range':@R,'context':{}}",
    "textDocument/codeAction {" DOCUMENT ",'range':@R,'context':{'only':[@T]}}",
    "codeAction/resolve @A",
    "codeAction/resolve {'title':'','data':{'uri':@U,'revision':@N,'start':@N,'end':@N}}",
    "textDocument/inlayHint {" DOCUMENT ",'range':@R}",
    "textDocument/codeLens {" DOCUMENT "}",
    "textDocument/diagnostic {" DOCUMENT ",'previousResultId':@T}",
    "workspace/diagnostic {'previousResultIds':[{'uri':@U,'value':@T}]}",
    "hipls/preview {" DOCUMENT ",'fixes':'all'}",
    "hipls/nextFinding {" DOCUMENT ",'position':@P}",
    "hipls/nextFinding {" DOCUMENT ",'position':@P,'backward':true}",
    "hipls/findings {'all':true}",
    "hipls/summary {}",
    "hipls/explain {" DOCUMENT ",'position':@P}",
    "hipls/lookup {'name':@T}",
    "hipls/status {" DOCUMENT "}",
    COMMAND("hipls.portFile", "'uri':@U"),
    COMMAND("hipls.portFile", "'uri':@U,'version':@N,'range':@R,'fixes':'all'"),
    COMMAND("hipls.portWorkspace", "'fixes':'all'"),
    COMMAND("hipls.undo", ""),
    "workspace/executeCommand {'command':'hipls.portWorkspace','workDoneToken':@N}",
    COMMAND("hipls.setTarget", "'arch':[@T],'rocmVersion':@T"),
    "shutdown null",
};
static const char INITIALIZE[] =
    "initialize "
    "{'rootUri':'file://@F','initializationOptions':{'mode':'companion','preview':false},"
    "'capabilities':{'general':{'positionEncodings':[@E]},'experimental':{'hiplsStatus':true},"
    "'textDocument':{'hover':{'contentFormat':['markdown']},'codeAction':{'dataSupport':@B,"
    "'codeActionLiteralSupport':{},'resolveSupport':{'properties':['edit']}}},"
    "'workspace':{'applyEdit':true,'workspaceEdit':{'documentChanges':true,"
    "'changeAnnotationSupport':{},'resourceOperations':['create','delete']}}}}";
static const char *const FILES[] = {"a.cu", "b.cuh", "Makefile", "closed.cu"};
static const char *const PHRASES[] = {"cudaFree(p);\n",
                                      "#include <cuda.h>\n",
                                      "#include \"b.cuh\"\n",
                                      "__global__ void k() {\n",
                                      "}\r\n",
                                      "k<<<1,32>>>();",
                                      "__shfl_sync(~0,x,1);",
                                      "/*\xF0\x9F\x98\x80*/",
                                      "CC = nvcc\n",
                                      "hipMalloc",
                                      "__global__ void __launch_bounds__(64, 2) f();",
                                      "gfx942",
                                      "6.4",
                                      "quickfix",
                                      "off"};
static const char *const WRONG_VALUES[] = {"null", "true", "-1",   "1e99",
                                           "[]",   "{}",   "\"\"", "[[0]]"};

typedef struct {
  Arena arena;
  Str input;
  uv_loop_t loop;
  int socket;
  FrameReader reader;
  json_t *action;
  int asked, answered;
  bool is_answered[MOST_MESSAGES + 2];
} Player;

static char folder[] = "/tmp/hipls-fuzz-XXXXXX";

static unsigned choose(Player *self, size_t choices) {
  unsigned byte = self->input.len ? (uint8_t)self->input.ptr[0] : 1;
  self->input = str_skip(self->input, 1);
  return byte % (unsigned)choices;
}

static void add_text(Player *self, StrBuf *out) {
  StrBuf text = {&self->arena};
  for (unsigned parts = choose(self, 8); parts > 0; parts--) {
    unsigned phrase = choose(self, COUNT_OF(PHRASES) + 4);
    if (phrase < COUNT_OF(PHRASES))
      strbuf_add(&text, str_from(PHRASES[phrase]));
    else
      strbuf_add_char(&text, (char)choose(self, 256));
  }
  JsonWriter json = {{&self->arena}};
  put_string_verbatim(&json, NULL, strbuf_str(&text));
  strbuf_add(out, json_written(&json));
}

static const char *expansion_of(Player *self, char hole) {
  static const char *const ENCODINGS[] = {"'utf-8'", "'utf-16'", "'utf-32'"};
  switch (hole) {
  case 'F': return folder;
  case 'E': return ENCODINGS[choose(self, COUNT_OF(ENCODINGS))];
  case 'B': return choose(self, 2) ? "true" : "false";
  default: break;
  }
  if (choose(self, 32) == 0) return WRONG_VALUES[choose(self, COUNT_OF(WRONG_VALUES))];
  switch (hole) {
  case 'U':
    return str_format(&self->arena, "'file://@F/%s'", FILES[choose(self, COUNT_OF(FILES))]).ptr;
  case 'N': return str_format(&self->arena, "%u", choose(self, 1U << choose(self, 6))).ptr;
  case 'P': return "{'line':@N,'character':@N}";
  case 'R': return "{'start':@P,'end':@P}";
  default: return NULL;
  }
}

static void fill(Player *self, StrBuf *out, const char *pattern) {
  for (; *pattern; pattern++) {
    if (*pattern != '@') {
      strbuf_add_char(out, (char)(*pattern == '\'' ? '"' : *pattern));
      continue;
    }
    const char *expansion = expansion_of(self, *++pattern);
    if (expansion) {
      fill(self, out, expansion);
    } else if (*pattern == 'T') {
      add_text(self, out);
    } else {
      JsonWriter json = {{&self->arena}};
      put_value(&json, NULL, self->action);
      strbuf_add(out, json_written(&json));
    }
  }
}

static void send_body(Player *self, Str body) {
  Str frame = str_format(&self->arena, "Content-Length: %zu\r\n\r\n%s", body.len, body.ptr);
  if (write(self->socket, frame.ptr, frame.len) != (ssize_t)frame.len) abort();
}

static void send_call(Player *self, const char *pattern, bool is_request) {
  const char *params = strchr(pattern, ' ');
  StrBuf body = {&self->arena};
  strbuf_format(&body, "{\"jsonrpc\":\"2.0\",\"method\":\"%.*s\",", (int)(params - pattern),
                pattern);
  if (is_request) strbuf_format(&body, "\"id\":%d,", self->asked++);
  strbuf_add(&body, STR("\"params\":"));
  fill(self, &body, params);
  strbuf_add_char(&body, '}');
  send_body(self, strbuf_str(&body));
}

static void take_message(Player *self, const json_t *message) {
  const json_t *id = json_object_get(message, "id"), *result = json_object_get(message, "result");
  json_int_t number = json_integer_value(id);
  if (json_object_get(message, "method")) {
    if (id)
      send_body(self, str_format(&self->arena,
                                 "{\"jsonrpc\":\"2.0\",\"id\":%d,\"result\":{\"applied\":%s}}",
                                 (int)number, choose(self, 2) ? "true" : "false"));
    return;
  }
  if (!json_is_integer(id) || number < 0 || number >= self->asked || self->is_answered[number])
    abort();
  self->is_answered[number] = true;
  self->answered++;
  if (!json_at(json_array_get(result, 0), "title")) return;
  json_decref(self->action);
  self->action = json_incref(json_array_get(result, choose(self, json_array_size(result))));
}

static void let_server_work(Player *self) {
  uv_run(&self->loop, UV_RUN_NOWAIT);
  ssize_t count =
      recv(self->socket, frame_reader_space(&self->reader, READ_BYTES), READ_BYTES, MSG_DONTWAIT);
  if (count > 0) frame_reader_commit(&self->reader, (size_t)count);
  for (Frame frame; frame_reader_next(&self->reader, &frame);) {
    json_error_t error;
    json_t *message = frame.is_junk ? NULL : json_parse_message(frame.bytes, &error);
    if (!message) abort();
    take_message(self, message);
    json_decref(message);
  }
}

static void play(Player *self) {
  send_call(self, INITIALIZE, true);
  send_call(self, "initialized {}", false);
  for (int sent = 0; sent < MOST_MESSAGES && self->input.len; sent++) {
    bool is_request = choose(self, 2);
    send_call(self,
              is_request ? REQUESTS[choose(self, COUNT_OF(REQUESTS))]
                         : NOTIFICATIONS[choose(self, COUNT_OF(NOTIFICATIONS))],
              is_request);
    for (unsigned turns = choose(self, 4); turns > 0; turns--) let_server_work(self);
  }
  while (self->answered < self->asked) let_server_work(self); /* or libFuzzer's timeout */
}

static void remove_folder(void) {
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(FILES); i++)
    file_remove(path_resolve(&arena, str_from(folder), str_from(FILES[i])));
  folder_remove(str_from(folder));
  arena_release(&arena);
}

static void make_folder(Arena *arena) {
  if (!str_ends_with(str_from(folder), STR("XXXXXX"))) return;
  if (!mkdtemp(folder) || atexit(remove_folder) != 0) abort();
  (void)signal(SIGPIPE, SIG_IGN);
  for (size_t i = 0; i < COUNT_OF(FILES); i++)
    file_create(path_resolve(arena, str_from(folder), str_from(FILES[i])),
                STR("__global__ void k() { k<<<1, 1>>>(); }\ncudaEvent_t e;\n"), 0600);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Player self = {.input = {(const char *)data, size}};
  make_folder(&self.arena);
  int sockets[2];
  Transport *transport;
  if (uv_loop_init(&self.loop) < 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) < 0 ||
      transport_open(&self.loop, sockets[1], dup(sockets[1]), &transport) < 0)
    abort();
  self.socket = sockets[0];
  Server server = {&self.loop, server_close};
  server_add_client(&server, transport, NULL);
  play(&self);
  close(self.socket);
  uv_run(&self.loop, UV_RUN_DEFAULT);
  if (uv_loop_close(&self.loop) < 0) abort();
  json_decref(self.action);
  frame_reader_release(&self.reader);
  arena_release(&self.arena);
  return 0;
}
