#include "lsp/background/parse_scheduler.h"

#include "lsp/background/diagnostics.h"
#include "lsp/background/parse_results.h"
#include "lsp/requests/deferred_reply.h"
#include "project/toolchain/rocm.h"

/* A parse that is under way holds the next one back, so the first pause can be short. */
enum { EDIT_PAUSE_MS = 25, OTHERS_PAUSE_MS = 400 };

/* A parse holds the ported texts of a file and its headers from the moment it is queued. */
enum { MOST_PARSES = 3 };

/* Where the parses of one project are prepared. */
typedef struct ParseProject {
  Client *client;
  const Project *project; /* the client's; the thread loads its own copy */
  ProjectThread *project_thread;
  ProjectTask check; /* of the compile commands */
  bool is_checking, checks_again, has_new_commands;
  struct ParseProject *next;
} ParseProject;

void parse_scheduler_open(Client *client, void (*on_new_commands)(Client *)) {
  client->parse_scheduler.on_new_commands = on_new_commands;
  uv_timer_init(client->server->loop, &client->parse_scheduler.timer);
  client_adopt_handle(client, &client->parse_scheduler.timer);
}

Pool *parse_scheduler_pool(Client *client) {
  Server *server = client->server;
  if (server->pool) return server->pool;
  Arena scratch = {0};
  Str rocm = rocm_trusted(&scratch, client->configuration.layers[LAYER_FLAGS],
                          project_settings(configuration_main_project(client))->rocm_path);
  /* Half of the cores, as the user works meanwhile. */
  server->pool =
      pool_new(server->loop, &(PoolOptions){rocm, (uv_available_parallelism() + 1) / 2, true});
  arena_release(&scratch);
  return server->pool;
}

static void on_timer(uv_timer_t *timer);

static void wake(Client *client, uint64_t delay) {
  if (client->phase == PHASE_RUNNING)
    uv_timer_start(&client->parse_scheduler.timer, on_timer, delay, 0);
}

/* Keeps to a pause that has begun. */
static void wake_unless_due(Client *client, uint64_t delay) {
  if (!uv_is_active((uv_handle_t *)&client->parse_scheduler.timer)) wake(client, delay);
}

static void refresh_commands(void *parses, UnitCache *unit_cache) {
  ((ParseProject *)parses)->has_new_commands = compile_commands_refresh(unit_cache->commands);
}

static void check_commands(ParseProject *parses) {
  parses->checks_again = parses->is_checking;
  if (parses->is_checking) return;
  parses->is_checking = true;
  project_thread_queue(parses->project_thread, &parses->check);
}

static void on_commands_checked(void *context) {
  ParseProject *parses = context;
  parses->is_checking = false;
  if (parses->has_new_commands) parses->client->parse_scheduler.on_new_commands(parses->client);
  if (parses->checks_again) check_commands(parses);
  wake_unless_due(parses->client, 0);
}

static ParseProject *parse_project_of(const Document *document) {
  Client *client = document->client;
  const Project *project = document_project(document);
  for (ParseProject *parses = client->parse_scheduler.projects; parses; parses = parses->next)
    if (parses->project == project) return parses;
  ParseProject *parses = heap_alloc(sizeof *parses);
  *parses = (ParseProject){client,
                           project,
                           project_thread_new(client->server->loop, project_root(project),
                                              client->configuration.overrides, false),
                           {refresh_commands, on_commands_checked, parses},
                           .next = client->parse_scheduler.projects};
  return client->parse_scheduler.projects = parses;
}

static void parse_project_free(void *context) {
  ParseProject *parses = context;
  project_thread_release(parses->project_thread);
  free(parses);
}

ProjectThread *parse_scheduler_project_thread(const Document *document) {
  ProjectThread *project_thread = parse_project_of(document)->project_thread;
  project_thread_set_buffers(project_thread, documents_share(document->client));
  return project_thread;
}

void parse_scheduler_tell_trouble(Client *client) {
  client_tell_once(
      client, MESSAGE_WARNING,
      STR("hipls-clang, which checks the ported code, crashed or hung and is being restarted. You "
          "can keep porting, and the compiler's errors will be shown again."));
}

static bool is_parsed(const Document *document) {
  return document->is_open && document->language == LANGUAGE_SOURCE && !document->refusal &&
         text_bytes(document->text).len <= MOST_PARSED_BYTES;
}

bool parse_scheduler_is_settled(const Document *document) {
  if (!is_parsed(document)) return true;
  for (const ParseProject *parses = document->client->parse_scheduler.projects; parses;
       parses = parses->next)
    if (parses->is_checking) return false;
  return !document->parsing.is_due && !document->parsing.running;
}

static void drop_parse(Document *document) {
  if (!document->parsing.running) return;
  preview_free(document->parsing.running);
  document->parsing.running = NULL;
  document->parsing.is_due = true;
}

static void on_previewed(void *context, Preview *preview) {
  Document *document = context;
  Client *client = document->client;
  parse_results_show(document, preview_result(preview));
  document->parsing.running = NULL;
  preview_free(preview);
  wake_unless_due(client, 0);
}

static void on_trouble(void *document) {
  parse_scheduler_tell_trouble(((Document *)document)->client);
}

static void start_parse(Document *document) {
  Client *client = document->client;
  const Settings *settings = document_settings(document);
  check_commands(parse_project_of(document));
  document->parsing.is_due = false;
  document->parsing.running = preview_start(
      parse_scheduler_pool(client), parse_scheduler_project_thread(document),
      &(PreviewRequest){document_path(&client->scratch, document), text_bytes(document->text),
                        .owners_only = !settings->preview, .with_warnings = client->is_standalone,
                        .priority = document == client->parse_scheduler.focus ? PRIORITY_VISIBLE
                                                                              : PRIORITY_BACKGROUND,
                        .on_done = on_previewed, .on_trouble = on_trouble, .self = document});
}

static bool may_start(const Document *document) {
  return document && is_parsed(document) && document->parsing.is_due && !document->parsing.running;
}

/* Only the document in focus may take the place of another: of the last, which is yet to begin. */
static bool make_room_for(const Document *next) {
  Document *last = NULL;
  size_t running = 0;
  VEC_EACH (Document *const, open, &next->client->documents) {
    if (!(*open)->parsing.running) continue;
    last = *open;
    running++;
  }
  if (running < MOST_PARSES) return true;
  if (next != next->client->parse_scheduler.focus) return false;
  drop_parse(last);
  return true;
}

/* One document at a time, so that messages are read in between. */
static void on_timer(uv_timer_t *timer) {
  Client *client = timer->data;
  ParseScheduler *self = &client->parse_scheduler;
  if (client->phase != PHASE_RUNNING) return;
  /* The rules come first, though a timer runs before their turn. */
  diagnostics_publish_edited(client);
  Document *next = may_start(self->focus) ? self->focus : NULL;
  for (size_t i = client->documents.len; !next && i > 0; i--)
    if (may_start(client->documents.items[i - 1])) next = client->documents.items[i - 1];

  uint64_t now = uv_now(timer->loop);
  if (next && next != self->focus && now < self->quiet_at) {
    wake(client, self->quiet_at - now);
  } else if (next && make_room_for(next)) {
    start_parse(next);
    wake(client, 1);
  }
  while (pending_resume_after_parse(client, parse_scheduler_is_settled)) continue;
  documents_tidy(client);
}

static void set_focus(Document *document) {
  ParseScheduler *self = &document->client->parse_scheduler;
  if (self->focus && self->focus->parsing.running)
    preview_prioritise(self->focus->parsing.running, PRIORITY_BACKGROUND);
  self->focus = document;
  if (document->parsing.running) preview_prioritise(document->parsing.running, PRIORITY_VISIBLE);
}

bool parse_scheduler_defers(LspCall *call, Document *document, Handler *handler) {
  if (parse_scheduler_is_settled(document) || !pending_defer(call, handler, document->uri))
    return false;
  set_focus(document);
  wake(document->client, 1);
  return true;
}

void parse_scheduler_note_edit(Document *document) {
  Client *client = document->client;
  bool is_new =
      !document->parsing.is_due && !document->parsing.running && !document->parsing.revision;
  drop_parse(document);
  document->parsing.is_due = true;
  set_focus(document);
  client->parse_scheduler.quiet_at = uv_now(client->server->loop) + OTHERS_PAUSE_MS;
  wake(client, is_new ? 1 : EDIT_PAUSE_MS);
}

void parse_scheduler_note_close(Document *document) {
  Client *client = document->client;
  drop_parse(document);
  arena_release(&document->parsing.arena);
  if (client->parse_scheduler.focus == document) client->parse_scheduler.focus = NULL;
  wake(client, 1);
}

void parse_scheduler_invalidate(Client *client) {
  VEC_EACH (Document *const, open, &client->documents) (*open)->parsing.is_due = true;
  wake_unless_due(client, 1);
}

void parse_scheduler_check_disk(Client *client) {
  for (ParseProject *parses = client->parse_scheduler.projects; parses; parses = parses->next)
    check_commands(parses);
}

void parse_scheduler_rescan(Client *client) {
  for (ParseProject *parses = client->parse_scheduler.projects; parses; parses = parses->next)
    project_thread_rescan(parses->project_thread);
}

void parse_scheduler_stop(Client *client) {
  VEC_EACH (Document *const, open, &client->documents) drop_parse(*open);
  for (ParseProject *parses; (parses = client->parse_scheduler.projects);) {
    client->parse_scheduler.projects = parses->next;
    project_task_abandon(&parses->check, parse_project_free);
  }
}

void parse_scheduler_close(Client *client) {
  parse_scheduler_stop(client);
  client_close_handle(&client->parse_scheduler.timer);
}
