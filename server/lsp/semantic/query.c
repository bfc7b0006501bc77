#include "lsp/semantic/query.h"

#include "base/path.h"
#include "semantic/views.h"

bool query_place(LspCall *call, Document **document, uint32_t *offset) {
  *document = call_document(call);
  return *document && call_position(call, *document, offset) && call->client->is_standalone &&
         (*document)->language == LANGUAGE_SOURCE && !(*document)->refusal &&
         text_bytes((*document)->text).len <= MOST_PARSED_BYTES;
}

static void release(Pending *pending) {
  Query *self = (Query *)pending;
  if (self->job) pool_cancel(self->job);
  for (size_t i = 0; i < self->texts.cap; i++)
    if (self->texts.entries[i].key.ptr) text_free(self->texts.entries[i].value);
  sources_release(self->sources);
  arena_release(&self->arena);
  free(self);
}

static bool is_written_in_cuda(const Sources *sources) {
  if (!sources_are_hip(sources)) return true;
  VEC_EACH (SourceFile *const, file, &sources->files)
    if (str_contains((*file)->draft->text, STR("hip/hip_"))) return false;
  return str_in(path_extension(sources->main->draft->path), "cu cuh");
}

/* Where several of CUDA's names share one of HIP's, the way back is the one that the unit uses. */
static void note_cuda_names(Query *self) {
  Arena *arena = &self->arena;
  VEC_EACH (SourceFile *const, file, &self->sources->files)
    VEC_EACH (const NameUse, use, &(*file)->draft->analysis->names) {
      if (!row_renames(use->row) || map_get(&self->cuda_names, use->row->hip)) continue;
      map_put(arena, &self->cuda_names, str_copy(arena, use->row->hip),
              (void *)str_copy(arena, use->row->cuda).ptr);
    }
}

Query *query_new(LspCall *call, Document *document, Range word, QueryHandler *handler) {
  Query *self = heap_alloc(sizeof *self);
  Codebase *codebase = semantics_codebase(document);
  self->sources = sources_gather(&self->arena, codebase, semantics_path(&self->arena, document),
                                 text_bytes(document->text));
  self->draft = self->sources->main->draft;
  self->root = str_copy(&self->arena, project_root(codebase->project));
  self->uri = str_copy(&self->arena, document->uri);
  self->word = word;
  self->handler = handler;
  self->is_cuda = is_written_in_cuda(self->sources);
  bool has_rocm = codebase_settings(codebase)->rocm_path.len > 0;
  self->view = self->is_cuda && codebase->cuda_path.len ? VIEW_CUDA
               : has_rocm || !self->sources->uses_gpu   ? VIEW_HIP
                                                        : VIEW_STAND_INS;
  note_cuda_names(self);
  pending_add(&self->pending, call, release);
  return self;
}

void query_finish(Query *self, const json_t *answer) {
  JsonWriter out = {{&self->arena}};
  self->handler(self, answer, &out);
  pending_answer(&self->pending, json_written(&out));
}

static void on_done(void *query, const JobResult *result) {
  Query *self = query;
  self->job = NULL;
  query_finish(self, result->status == JOB_DONE ? result->answer : NULL);
}

static void on_trouble(void *query) { semantics_tell_trouble(((Query *)query)->pending.client); }

void query_ask(Query *self, const char *method, uint32_t offset, Str prefix) {
  const Sources *sources = self->sources;
  const Settings *settings = codebase_settings(sources->codebase);
  const UnitInput *input = self->view == VIEW_CUDA ? view_as_cuda(sources)
                           : self->view == VIEW_HIP
                               ? view_as_hip(sources, settings->options.gpus.items[0], false)
                               : view_with_stand_ins(sources);
  JsonWriter question = {{&self->arena}};
  begin_object(&question, NULL);
  put_int(&question, "offset",
          self->view == VIEW_HIP ? position_to_ported(&self->draft->map, offset) : offset);
  put_string(&question, "prefix", prefix);
  end_object(&question);
  self->job = pool_submit(semantics_pool(self->pending.client),
                          &(JobRequest){input, method, json_written(&question), PRIORITY_AWAITED,
                                        settings->memory_budget, settings->time_limit, on_done,
                                        self, on_trouble});
}

static Str cuda_name_of(Query *self, Str word) {
  const char *used = map_get(&self->cuda_names, word);
  if (used) return str_from(used);
  MappingVec rows =
      looks_like_hip(word) ? mapping_find_by_hip(&self->arena, NULL, word) : (MappingVec){0};
  return rows.len ? rows.items[0].cuda : word;
}

Str query_translate(Query *self, Str text) {
  if (!self->is_cuda || self->view == VIEW_CUDA) return text;
  StrBuf out = {&self->arena};
  for (size_t start = 0, end; start < text.len; start = end) {
    for (end = start + 1;
         end < text.len && is_word_char(text.ptr[end]) == is_word_char(text.ptr[start]);)
      end++;
    Str part = str_slice(text, start, end);
    strbuf_add(&out, is_word_char(part.ptr[0]) ? cuda_name_of(self, part) : part);
  }
  return strbuf_str(&out);
}

bool query_carry(Query *self, const json_t *value, SourcePlace *place) {
  *place = source_place_read(&self->arena, value);
  Str real = made_up_file_origin(place->file);
  if (real.len) place->file = real;
  const SourceFile *file = sources_find(self->sources, place->file);
  if (file && self->view == VIEW_HIP && place->range.end > 0)
    place->range = draft_token_at(file->draft, place->range.start);
  return place->file.len && !is_made_up_file(place->file);
}

Project *query_project(const Query *self) {
  return configuration_project(self->pending.client, self->root, self->root);
}

void query_put_range(Query *self, JsonWriter *out, const char *key, SourcePlace place) {
  Client *client = self->pending.client;
  const SourceFile *file = sources_find(self->sources, place.file);
  Str bytes = file ? file->draft->text : STR("");
  void **slot = map_slot(&self->arena, &self->texts, place.file);
  if (!*slot) {
    if (!file && project_read(&self->arena, query_project(self), place.file, &bytes) < 0)
      bytes = STR("");
    *slot = text_new(bytes, client->can.encoding);
  }
  uint32_t size = (uint32_t)text_bytes(*slot).len;
  put_range(out, key, *slot, place.range.end <= size ? place.range : (Range){size, size});
}

void query_put_location(Query *self, JsonWriter *out, SourcePlace place) {
  begin_object(out, NULL);
  put_string(out, "uri",
             str_eq(place.file, self->draft->path)
                 ? self->uri
                 : client_uri(&self->arena, self->pending.client, place.file));
  query_put_range(self, out, "range", place);
  end_object(out);
}
