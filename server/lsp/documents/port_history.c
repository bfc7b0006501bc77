#include "lsp/documents/port_history.h"

#include "base/path.h"
#include "port/write/in_place.h"
#include "port/write/restore.h"
#include "port/write/undo.h"

#include <assert.h>

void history_add_unsaved(Client *client, Arena *arena, RecordVec records) {
  UnsavedPort *port = heap_alloc(sizeof *port);
  *port = (UnsavedPort){*arena, records, journal_clock(), client->unsaved_port};
  *arena = (Arena){0};
  client->unsaved_port = port;
}

static void drop(UnsavedPort **link) {
  UnsavedPort *port = *link;
  assert(port);
  *link = port->earlier;
  arena_release(&port->arena);
  free(port);
}

void history_drop_unsaved(Client *client) { drop(&client->unsaved_port); }

static Str name_of(Arena *arena, const Document *document) {
  return document->path.len ? real_target(arena, document->path) : document->uri;
}

Document *history_document(Client *client, const Record *record) {
  Document *found = document_with_path(client, record->path);
  Arena scratch = {0};
  VEC_EACH (Document *const, open, &client->documents)
    if (!found && str_eq(name_of(&scratch, *open), record->path)) found = *open;
  arena_release(&scratch);
  return found;
}

/* Where `hipls undo` looks when it is run in the file's workspace folder. */
static Str root_of(Arena *arena, const StrVec *folders, Str path) {
  Str outermost = path_folder(path);
  VEC_EACH (const Str, folder, folders) {
    Str real = file_real_path(arena, *folder);
    if (real.len && path_is_within(outermost, real)) outermost = real;
  }
  return journal_root_for(arena, outermost);
}

WriteResult history_commit(Arena *arena, const StrVec *workspace_folders,
                           const FileWriteVec *writes, uint64_t time) {
  VEC(Transaction) transactions = {0};
  VEC_EACH (const FileWrite, write, writes) {
    Transaction *own = NULL;
    VEC_EACH (Transaction, transaction, &transactions)
      if (!own && path_is_within(write->record.path, transaction->root)) own = transaction;
    if (!own) {
      VEC_PUSH(arena, &transactions,
               (Transaction){root_of(arena, workspace_folders, write->record.path), .time = time});
      own = VEC_LAST(&transactions);
    }
    VEC_PUSH(arena, &own->writes, *write);
  }
  WriteResult all = {0};
  for (size_t i = 0; i < transactions.len; i++) {
    WriteResult result = transaction_commit(arena, &transactions.items[i]);
    VEC_EACH (const Problem, note, &result.notes) VEC_PUSH(arena, &all.notes, *note);
    if (result.failures.len == 0) continue;
    while (i-- > 0) undo_last_port(arena, transactions.items[i].root, &(UndoRequest){.time = time});
    return result;
  }
  return all;
}

static void flush_from(Client *client, UnsavedPort **link) {
  UnsavedPort *port = *link;
  if (!port) return;
  flush_from(client, &port->earlier);
  FileWriteVec writes = {0};
  VEC_EACH (const Record, record, &port->records)
    if (path_is_absolute(record->path)) VEC_PUSH(&port->arena, &writes, (FileWrite){*record});
  WriteResult result =
      history_commit(&port->arena, &client->workspace.folders, &writes, port->time);
  VEC_EACH (const Problem, failure, &result.failures)
    client_log(client, MESSAGE_WARNING,
               str_concat(&port->arena, STR("This port cannot be undone after a restart: "),
                          problem_text(&port->arena, failure)));
  if (result.failures.len == 0) drop(link);
}

void history_flush(Client *client) {
  flush_from(client, &client->unsaved_port);
  history_refresh(client);
}

static void add_root(Arena *arena, StrVec *roots, Str folder) {
  Str root = journal_root_above(arena, folder);
  if (root.len == 0) root = project_find_root(arena, folder, folder);
  root = journal_exists(arena, root) ? file_real_path(arena, root) : STR("");
  if (root.len && !strvec_contains(roots, root)) VEC_PUSH(arena, roots, root);
}

StrVec history_roots(Arena *arena, const Client *client) {
  StrVec roots = {0};
  VEC_EACH (const Str, folder, &client->workspace.folders) add_root(arena, &roots, *folder);
  VEC_EACH (Document *const, open, &client->documents)
    if ((*open)->path.len) add_root(arena, &roots, path_folder(name_of(arena, *open)));
  return roots;
}

void history_await_save(Client *client, Str root, Str path) {
  map_put(&client->arena, &client->awaited_saves, str_copy(&client->arena, path),
          (void *)str_copy(&client->arena, root).ptr);
}

static bool has_reached_disk(Arena *arena, const Client *client, Str name) {
  for (const UnsavedPort *port = client->unsaved_port; port; port = port->earlier)
    VEC_EACH (const Record, record, &port->records)
      if (path_is_absolute(name) && str_eq(record->path, name) &&
          restore_inspect(arena, record).holding != HOLDS_ORIGINAL)
        return true;
  return false;
}

void history_note_save(Document *document) {
  Client *client = document->client;
  Arena arena = {0};
  Str name = name_of(&arena, document);
  const char *root = map_get(&client->awaited_saves, name);
  if (root) {
    undo_note_saved(&arena, str_from(root), name);
    map_put(&client->arena, &client->awaited_saves, name, NULL);
    history_refresh(client);
  }
  if (has_reached_disk(&arena, client, name)) history_flush(client);
  arena_release(&arena);
}

void history_note_close(Document *document) {
  Client *client = document->client;
  if (!client->unsaved_port) return;
  Arena arena = {0};
  Str name = name_of(&arena, document);
  if (has_reached_disk(&arena, client, name)) history_flush(client);
  for (UnsavedPort **link = &client->unsaved_port; *link;) {
    RecordVec *records = &(*link)->records;
    size_t kept = 0;
    VEC_EACH (const Record, record, records)
      if (!str_eq(record->path, name)) records->items[kept++] = *record;
    records->len = kept;
    if (kept)
      link = &(*link)->earlier;
    else
      drop(link);
  }
  arena_release(&arena);
}

void history_refresh(Client *client) {
  Arena arena = {0};
  client->has_journal = history_roots(&arena, client).len > 0;
  arena_release(&arena);
}

bool history_can_undo(const Client *client) { return client->unsaved_port || client->has_journal; }
