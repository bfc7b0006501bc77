#include "lsp/documents/document.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "base/utf8.h"
#include "buildfiles/buildfiles.h"
#include "lsp/client/scheduler.h"
#include "model/parsed_file.h"
#include "port/write/editor_text.h"
#include "project/files/encoding.h"
#include "project/files/files.h"
#include "protocol/uri.h"

#include <assert.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { KEPT_ANALYSES = 3, KEPT_SCRATCH = 4 << 20 };

/* No count of edits reaches it. */
enum { CLOSED_REVISION = 1 << 30 };

Language language_of(Str path) {
  if (is_build_file(path)) return LANGUAGE_BUILD;
  return is_source_path(path) ? LANGUAGE_SOURCE : LANGUAGE_NONE;
}

static Document *document_new(Client *client, Str text) {
  Document *self = heap_alloc(sizeof *self);
  self->client = client;
  self->text = text_new(text, client->can.encoding);
  return self;
}

void document_free(Document *self) {
  text_free(self->text);
  arena_release(&self->compiler_findings.arena);
  arena_release(&self->analyses);
  arena_release(&self->names);
  free(self);
}

Document *document_open(Client *client, Str uri, Str language_id, Str text) {
  Document *self = document_new(client, text);
  self->is_open = true;
  self->uri = client->quirks.reads_uris_as_text ? uri_unescape_non_ascii(&self->names, uri)
                                                : str_copy(&self->names, uri);
  self->path = uri_to_path(&self->names, uri);
  self->language = language_of(self->path);
  self->is_host_code = str_in(language_id, "c cpp c++");
  if (!self->language && (self->is_host_code || str_in(language_id, "cuda cuda-cpp hip")))
    self->language = LANGUAGE_SOURCE;
  VEC_PUSH(&client->arena, &client->documents, self);
  return self;
}

bool document_close(Document *self) {
  assert(self->is_open && !self->parsing.running);
  DocumentVec *open = &self->client->documents;
  size_t at = 0;
  while (open->items[at] != self) at++;
  memmove(open->items + at, open->items + at + 1, (--open->len - at) * sizeof *open->items);
  bool affects_others = self->path.len && configuration_set_buffer(self->client, self->path, NULL);
  document_free(self);
  return affects_others;
}

Document *document_with_path(const Client *client, Str path) {
  VEC_EACH (Document *const, open, &client->documents)
    if (path.len && str_eq((*open)->path, path)) return *open;
  return NULL;
}

Document *document_with_uri(const Client *client, Str uri) {
  VEC_EACH (Document *const, open, &client->documents)
    if (str_eq((*open)->uri, uri)) return *open;
  Arena arena = {0};
  Document *found = document_with_path(client, uri_to_path(&arena, uri));
  arena_release(&arena);
  return found;
}

Document *document_of_bytes(Client *client, Str path, Str bytes) {
  Arena arena = {0};
  bool is_raw = text_is_raw(bytes);
  Str text = is_raw ? bytes : str_skip(bytes, utf8_bom_length(bytes));
  if (!is_raw && client->quirks.holds_crlf_as_lf)
    text = str_replace_all(&arena, text, STR("\r\n"), STR("\n"));
  Document *self = document_new(client, text);
  self->uri = client_uri(&self->names, client, path);
  self->path = str_copy(&self->names, path);
  self->language = language_of(path) ? language_of(path) : LANGUAGE_SOURCE;
  self->is_raw = is_raw;
  arena_release(&arena);
  return self;
}

Document *document_load(Client *client, Str path) {
  Arena arena = {0};
  Str bytes;
  int err = file_read(&arena, path, &bytes);
  Str text = err < 0 ? STR("") : encoding_decode(&arena, bytes);
  const char *refusal = err < 0 ? file_error_text(err) : encoding_refusal(text);
  Document *self = document_of_bytes(client, path, refusal ? STR("") : text);
  self->is_raw |= !refusal && encoding_is_utf16(bytes);
  self->refusal = refusal;
  self->revision = str_hash(text_bytes(self->text)) | CLOSED_REVISION;
  arena_release(&arena);
  return self;
}

Patch document_adopt_patch(Arena *arena, const Document *self, Str bytes, const Patch *patch) {
  size_t len = text_bytes(self->text).len;
  if (len == bytes.len) return *patch;
  uint32_t at = (uint32_t)utf8_bom_length(bytes), offset = 0;
  bool drops_crs = len < bytes.len - at;
  Patch adopted = {0};
  VEC_EACH (const TextEdit, edit, &patch->edits) {
    TextEdit moved = *edit;
    for (; at < edit->range.start; at++) offset += !drops_crs || bytes.ptr[at] != '\r';
    moved.range.start = offset;
    for (; at < edit->range.end; at++) offset += !drops_crs || bytes.ptr[at] != '\r';
    moved.range.end = offset;
    if (drops_crs) moved.text = str_replace_all(arena, edit->text, STR("\r"), STR(""));
    VEC_PUSH(arena, &adopted.edits, moved);
  }
  return adopted;
}

static void forget_analyses(Document *self) {
  self->plain = self->merged = NULL;
  arena_reset(&self->analyses);
}

void document_edit(Document *self, Range range, Str text) {
  assert(self->is_open && range.start <= range.end && range.end <= text_bytes(self->text).len);
  text_replace(self->text, range, text);
  compiler_findings_follow_edit(&self->compiler_findings, range, text.len);
}

bool document_commit(Document *self, int64_t version) {
  Str text = text_bytes(self->text);
  self->version = version;
  self->revision = ++self->client->clock;
  self->refusal = text.len > SOURCE_MAX_BYTES ? file_error_text(UV_E2BIG) : encoding_refusal(text);
  forget_analyses(self);
  self->state = NEEDS_PUBLISHING;
  return self->path.len && configuration_set_buffer(self->client, self->path, &text);
}

Project *document_project(const Document *self) {
  if (self->path.len == 0) return configuration_main_project(self->client);
  return configuration_project(self->client, path_folder(self->path), self->workspace);
}

Str document_path(Arena *arena, const Document *self) {
  if (self->path.len) return self->path;
  return path_resolve(arena, project_root(document_project(self)),
                      self->is_host_code ? STR("untitled.cpp") : STR("untitled.cu"));
}

static const Analysis *analyze_with(Document *self, RangeVec own_names) {
  Arena *arena = &self->analyses;
  Project *project = document_project(self);
  Str path = self->path, text = text_bytes(self->text);
  /* The engine takes a text with no name for device code. */
  if (self->is_host_code) path = document_path(arena, self);
  if (self->refusal || self->language == LANGUAGE_NONE) text = STR("");
  return project_analyze_with(arena, project, path, text, own_names);
}

const Analysis *document_plain_analysis(Document *self) {
  self->last_used = ++self->client->clock;
  if (!self->plain) self->plain = analyze_with(self, (RangeVec){0});
  return self->plain;
}

const Analysis *document_analysis(Document *self) {
  self->last_used = ++self->client->clock;
  if (self->merged) return self->merged;
  RangeVec own_names = self->compiler_findings.own_names;
  const Analysis *own =
      own_names.len ? analyze_with(self, own_names) : document_plain_analysis(self);
  return self->merged = compiler_findings_merge(&self->analyses, &self->compiler_findings, own);
}

static void invalidate(Document *self) {
  forget_analyses(self);
  if (self->state == SHOWN) self->state = NEEDS_RECHECK;
}

void document_set_compiler_findings(Document *self, CompilerFindings compiler_findings) {
  invalidate(self);
  arena_release(&self->compiler_findings.arena);
  self->compiler_findings = compiler_findings;
  scheduler_hurry(self->client);
}

void documents_invalidate(Client *client) {
  VEC_EACH (Document *const, open, &client->documents) invalidate(*open);
}

Buffers documents_share(const Client *client) {
  Buffers buffers = {0};
  VEC_EACH (Document *const, open, &client->documents)
    if ((*open)->path.len) buffers_add(&buffers, (*open)->path, (*open)->text);
  return buffers;
}

void documents_trim(Client *client) {
  for (;;) {
    Document *oldest = NULL;
    size_t count = 0;
    VEC_EACH (Document *const, open, &client->documents) {
      if (!(*open)->analyses.blocks) continue;
      count++;
      if (!oldest || (*open)->last_used < oldest->last_used) oldest = *open;
    }
    if (count <= KEPT_ANALYSES) return;
    forget_analyses(oldest);
    arena_release(&oldest->analyses);
#ifdef __GLIBC__
    malloc_trim(0); /* or the freed megabytes stay resident, pinned by small blocks among them */
#endif
  }
}

const char *document_obstacle(const Document *self) {
  if (self->is_out_of_step)
    return "hipls has lost track of this text; close the file and open it again";
  return self->refusal;
}

Str client_uri(Arena *arena, const Client *self, Str path) {
  const Document *open = document_with_path(self, path);
  return open ? str_copy(arena, open->uri) : quirks_uri(arena, self->quirks, path);
}

void documents_tidy(Client *client) {
  arena_reset(&client->scratch);
  if (client->scratch.blocks && client->scratch.limit - client->scratch.next > KEPT_SCRATCH)
    arena_release(&client->scratch);
  documents_trim(client);
}
