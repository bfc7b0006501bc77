#include "lsp/features/diagnostics.h"
#include "lsp/navigation/locations.h"
#include "lsp/session/client.h"
#include "lsp/session/deferred_reply.h"
#include "project/toolchain/rocm.h"

/* A parse that is under way holds the next one back, so the first pause can be short. */
enum { EDIT_PAUSE_MS = 25, OTHERS_PAUSE_MS = 400 };

/* A parse holds the ported texts of a file and its headers from the moment it is queued. */
enum { MOST_PARSES = 3 };

/* Where the parses of one project are prepared. */
typedef struct ParseProject {
  Client *client;
  const Project *project; /* the client's, which the workshop has a twin of */
  ProjectThread *project_thread;
  ProjectTask check; /* of the compile commands */
  bool is_checking, checks_again, has_new_commands;
  struct ParseProject *next;
} ParseProject;

void semantics_open(Client *client) {
  uv_timer_init(client->server->loop, &client->semantics.timer);
  client_adopt_handle(client, &client->semantics.timer);
}

Pool *semantics_pool(Client *client) {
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
  if (client->phase == PHASE_RUNNING) uv_timer_start(&client->semantics.timer, on_timer, delay, 0);
}

/* Keeps to a pause that has begun. */
static void wake_unless_due(Client *client, uint64_t delay) {
  if (!uv_is_active((uv_handle_t *)&client->semantics.timer)) wake(client, delay);
}

static void refresh_commands(void *site, UnitCache *unit_cache) {
  ((ParseProject *)site)->has_new_commands = compile_commands_refresh(unit_cache->commands);
}

static void check_commands(ParseProject *site) {
  site->checks_again = site->is_checking;
  if (site->is_checking) return;
  site->is_checking = true;
  project_thread_queue(site->project_thread, &site->check);
}

static void on_commands_checked(void *context) {
  ParseProject *site = context;
  site->is_checking = false;
  if (site->has_new_commands) configuration_rescan(site->client);
  if (site->checks_again) check_commands(site);
  wake_unless_due(site->client, 0);
}

static ParseProject *site_of(const Document *document) {
  Client *client = document->client;
  const Project *project = document_project(document);
  for (ParseProject *site = client->semantics.sites; site; site = site->next)
    if (site->project == project) return site;
  ParseProject *site = heap_alloc(sizeof *site);
  *site = (ParseProject){client,
                         project,
                         project_thread_new(client->server->loop, project_root(project),
                                            client->configuration.overrides, false),
                         {refresh_commands, on_commands_checked, site},
                         .next = client->semantics.sites};
  return client->semantics.sites = site;
}

static void site_free(void *context) {
  ParseProject *site = context;
  project_thread_release(site->project_thread);
  free(site);
}

ProjectThread *semantics_project_thread(const Document *document) {
  ProjectThread *project_thread = site_of(document)->project_thread;
  project_thread_set_buffers(project_thread, documents_share(document->client));
  return project_thread;
}

void semantics_tell_trouble(Client *client) {
  client_tell_once(
      client, MESSAGE_WARNING,
      STR("hipls-clang crashed or hung, and is being restarted. Porting works meanwhile, "
          "and the compiler's findings will come back."));
}

static bool is_parsed(const Document *document) {
  return document->is_open && document->language == LANGUAGE_SOURCE && !document->refusal &&
         text_bytes(document->text).len <= MOST_PARSED_BYTES;
}

bool semantics_is_settled(const Document *document) {
  if (!is_parsed(document)) return true;
  for (const ParseProject *site = document->client->semantics.sites; site; site = site->next)
    if (site->is_checking) return false;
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
  results_show(document, preview_result(preview));
  document->parsing.running = NULL;
  preview_free(preview);
  wake_unless_due(client, 0);
}

static void on_trouble(void *document) { semantics_tell_trouble(((Document *)document)->client); }

static void start_parse(Document *document) {
  Client *client = document->client;
  const Settings *settings = document_settings(document);
  check_commands(site_of(document));
  document->parsing.is_due = false;
  document->parsing.running = preview_start(
      semantics_pool(client), semantics_project_thread(document),
      &(PreviewRequest){document_path(&client->scratch, document), text_bytes(document->text),
                        .owners_only = !settings->preview, .with_warnings = client->is_standalone,
                        .priority = document == client->semantics.focus ? PRIORITY_VISIBLE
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
  if (next != next->client->semantics.focus) return false;
  drop_parse(last);
  return true;
}

/* One document at a time, so that messages are read in between. */
static void on_timer(uv_timer_t *timer) {
  Client *client = timer->data;
  Semantics *self = &client->semantics;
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
  while (pending_resume_after_parse(client)) continue;
  scheduler_tidy(client);
}

static void set_focus(Document *document) {
  Semantics *self = &document->client->semantics;
  if (self->focus && self->focus->parsing.running)
    preview_prioritise(self->focus->parsing.running, PRIORITY_BACKGROUND);
  self->focus = document;
  if (document->parsing.running) preview_prioritise(document->parsing.running, PRIORITY_VISIBLE);
}

bool semantics_defers(LspCall *call, Document *document, Handler *handler) {
  if (semantics_is_settled(document) || !pending_defer(call, handler, document->uri)) return false;
  set_focus(document);
  wake(document->client, 1);
  return true;
}

void semantics_note_edit(Document *document) {
  Client *client = document->client;
  bool is_new =
      !document->parsing.is_due && !document->parsing.running && !document->parsing.revision;
  drop_parse(document);
  document->parsing.is_due = true;
  set_focus(document);
  client->semantics.quiet_at = uv_now(client->server->loop) + OTHERS_PAUSE_MS;
  wake(client, is_new ? 1 : EDIT_PAUSE_MS);
}

void semantics_note_close(Document *document) {
  Client *client = document->client;
  drop_parse(document);
  arena_release(&document->parsing.arena);
  if (client->semantics.focus == document) client->semantics.focus = NULL;
  wake(client, 1);
}

void semantics_invalidate(Client *client) {
  VEC_EACH (Document *const, open, &client->documents) (*open)->parsing.is_due = true;
  wake_unless_due(client, 1);
}

void semantics_check_disk(Client *client) {
  for (ParseProject *site = client->semantics.sites; site; site = site->next) check_commands(site);
}

void semantics_rescan(Client *client) {
  for (ParseProject *site = client->semantics.sites; site; site = site->next)
    project_thread_rescan(site->project_thread);
}

void semantics_stop(Client *client) {
  VEC_EACH (Document *const, open, &client->documents) drop_parse(*open);
  for (ParseProject *site; (site = client->semantics.sites);) {
    client->semantics.sites = site->next;
    project_task_abandon(&site->check, site_free);
  }
}

void semantics_close(Client *client) {
  semantics_stop(client);
  client_close_handle(&client->semantics.timer);
}
