/* Requests that are answered later. tests/lsp covers the rest through the real server. */
#include "harness.h"

#include "base/strbuf.h"
#include "protocol/connection.h"

#include <unistd.h>

typedef struct {
  uv_loop_t loop;
  uv_file to_server[2], from_server[2];
  Connection *connection;
  Request *kept;
  int forgotten;
  bool is_closed;
} Peer;

static void forget(void *context) {
  Peer *peer = context;
  peer->kept = NULL;
  peer->forgotten++;
}

static void keep(void *context, Str method, const json_t *params, Request *request) {
  (void)method, (void)params;
  ((Peer *)context)->kept = request;
  request_on_cancel(request, forget, context);
}

static void on_end(void *peer) { connection_close(((Peer *)peer)->connection); }
static void on_closed(void *peer) { ((Peer *)peer)->is_closed = true; }

static bool start(Peer *peer) {
  Transport *transport;
  if (uv_loop_init(&peer->loop) < 0 || uv_pipe(peer->to_server, 0, 0) < 0 ||
      uv_pipe(peer->from_server, UV_NONBLOCK_PIPE, 0) < 0 ||
      transport_open(&peer->loop, peer->to_server[0], peer->from_server[1], &transport) < 0)
    return false;
  peer->connection = connection_new(
      transport, (ConnectionEvents){peer, keep, .on_end = on_end, .on_closed = on_closed});
  return true;
}

static void say(Arena *arena, Peer *peer, const char *members) {
  Str body = str_format(arena, "{\"jsonrpc\":\"2.0\",%s}", members);
  Str frame = str_format(arena, "Content-Length: %zu\r\n\r\n%s", body.len, body.ptr);
  CHECK_INT(write(peer->to_server[1], frame.ptr, frame.len), frame.len);
  uv_run(&peer->loop, UV_RUN_ONCE);
}

static Str hear(Arena *arena, Peer *peer) {
  char bytes[512];
  ssize_t count = read(peer->from_server[0], bytes, sizeof bytes);
  return str_copy(arena, (Str){bytes, count > 0 ? (size_t)count : 0});
}

TEST(a_kept_request_is_answered_exactly_once) {
  Peer peer = {0};
  CHECK(start(&peer));
  say(arena, &peer, "\"id\":1,\"method\":\"slow\"");
  say(arena, &peer, "\"method\":\"$/cancelRequest\",\"params\":{\"id\":\"1\"}");
  CHECK(peer.kept && hear(arena, &peer).len == 0);
  request_reply(peer.kept, STR("7"));
  CHECK(str_ends_with(hear(arena, &peer), STR("\"id\":1,\"result\":7}")));
  say(arena, &peer, "\"method\":\"$/cancelRequest\",\"params\":{\"id\":1}");
  CHECK(peer.forgotten == 0 && hear(arena, &peer).len == 0);

  say(arena, &peer, "\"id\":\"b\",\"method\":\"slow\"");
  say(arena, &peer, "\"method\":\"$/cancelRequest\",\"params\":{\"id\":\"b\"}");
  CHECK(peer.forgotten == 1);
  CHECK(str_contains(hear(arena, &peer), STR("\"id\":\"b\",\"error\":{\"code\":-32800")));

  say(arena, &peer, "\"id\":3,\"method\":\"slow\"");
  close(peer.to_server[1]);
  uv_run(&peer.loop, UV_RUN_DEFAULT);
  CHECK(peer.forgotten == 2 && peer.is_closed);
  CHECK_INT(uv_loop_close(&peer.loop), 0);
  close(peer.from_server[0]);
}
