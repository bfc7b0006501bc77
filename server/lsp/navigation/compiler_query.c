#include "lsp/navigation/compiler_query.h"

#include "base/path.h"
#include "compiler/units/parse_inputs.h"
#include "lsp/background/parse_scheduler.h"

bool query_place(LspCall *call, Document **document, uint32_t *offset) {
  *document = call_document(call);
  return *document && call_position(call, *document, offset) && call->client->is_standalone &&
         (*document)->language == LANGUAGE_SOURCE && !(*document)->refusal &&
         text_bytes((*document)->text).len <= MOST_PARSED_BYTES;
}

static void dispose(void *query) {
  Query *self = query;
  VEC_EACH (const MapEntry, entry, &self->texts) text_free(entry->value);
  if (self->sources) unit_files_release(self->sources);
  shared_text_release(self->text);
  arena_release(&self->arena);
  free(self);
}

static void release(Pending *pending) { async_steps_end(&((Query *)pending)->steps, dispose); }

static bool is_written_in_cuda(const UnitFiles *sources) {
  if (!unit_files_are_hip(sources)) return true;
  VEC_EACH (SourceFile *const, file, &sources->files)
    if (str_contains((*file)->ported_file->text, STR("hip/hip_"))) return false;
  return str_in(path_extension(sources->main->ported_file->path), "cu cuh");
}

/* Where several of CUDA's names share one of HIP's, the way back is the one that the unit uses. */
static void note_cuda_names(Query *self) {
  Arena *arena = &self->arena;
  VEC_EACH (SourceFile *const, file, &self->sources->files)
    VEC_EACH (const NameUse, use, &(*file)->ported_file->analysis->names) {
      if (!row_renames(use->row) || map_get(&self->cuda_names, use->row->hip)) continue;
      map_put(arena, &self->cuda_names, str_copy(arena, use->row->hip),
              (void *)str_copy(arena, use->row->cuda).ptr);
    }
}

static void write_result(void *query, UnitCache *unit_cache, const JobResult *job) {
  (void)unit_cache;
  Query *self = query;
  JsonWriter out = {{&self->arena}};
  self->question.handler(self, job && job->status == JOB_DONE ? job->answer : NULL, &out);
  self->result = json_written(&out);
}

static void ask(Query *self, const Settings *settings) {
  const UnitFiles *sources = self->sources;
  const UnitInput *input = self->view == VIEW_CUDA ? input_as_cuda(sources)
                           : self->view == VIEW_HIP
                               ? input_as_hip(sources, settings->options.gpus.items[0], false)
                               : input_with_cuda_stubs(sources);
  uint32_t offset = self->question.offset;
  JsonWriter question = {{&self->arena}};
  begin_object(&question, NULL);
  put_int(&question, "offset",
          self->view == VIEW_HIP ? position_to_ported(&self->ported_file->map, offset) : offset);
  put_string(&question, "prefix", query_word(self));
  end_object(&question);
  async_steps_ask(&self->steps, settings, input, self->question.method, json_written(&question),
                  write_result);
}

static void gather(void *query, UnitCache *unit_cache, const JobResult *job) {
  Query *self = query;
  const Settings *settings = unit_cache_settings(unit_cache);
  self->sources =
      unit_files_gather(&self->arena, unit_cache, self->path, shared_text_bytes(self->text));
  self->ported_file = self->sources->main->ported_file;
  self->is_cuda = is_written_in_cuda(self->sources);
  self->view = self->is_cuda && unit_cache->cuda_path.len            ? VIEW_CUDA
               : settings->rocm_path.len || !self->sources->uses_gpu ? VIEW_HIP
                                                                     : VIEW_STUBS;
  note_cuda_names(self);
  if (self->question.needs_toolkit && self->view != VIEW_CUDA)
    write_result(self, unit_cache, job);
  else
    ask(self, settings);
}

static void on_done(void *query) {
  Query *self = query;
  pending_answer(&self->pending, self->result);
}

static void on_trouble(void *query) {
  parse_scheduler_tell_trouble(((Query *)query)->pending.client);
}

static void note_uri(Query *self, Str path, Str uri) {
  Str *copy = ARENA_NEW(&self->arena, Str);
  *copy = str_copy(&self->arena, uri);
  map_put(&self->arena, &self->open_uris, str_copy(&self->arena, path), copy);
}

void query_start(LspCall *call, Document *document, Question question) {
  Client *client = call->client;
  Query *self = heap_alloc(sizeof *self);
  self->question = question;
  self->can = client->can;
  self->quirks = client->quirks;
  self->path = str_copy(&self->arena, document_path(&self->arena, document));
  self->text = text_share(document->text);
  VEC_EACH (Document *const, open, &client->documents)
    if ((*open)->path.len) note_uri(self, (*open)->path, (*open)->uri);
  note_uri(self, self->path, document->uri);
  pending_add(&self->pending, call, release);
  self->steps = (AsyncSteps){parse_scheduler_pool(client),
                             parse_scheduler_project_thread(document),
                             PRIORITY_AWAITED,
                             on_done,
                             on_trouble,
                             self};
  async_steps_start(&self->steps, gather);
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
  Str real = virtual_file_origin(place->file);
  if (real.len) place->file = real;
  const SourceFile *file = unit_files_find(self->sources, place->file);
  if (file && self->view == VIEW_HIP && place->range.end > 0)
    place->range = ported_file_token_at(file->ported_file, place->range.start);
  return place->file.len && !is_virtual_file(place->file);
}

void query_put_range(Query *self, JsonWriter *out, const char *key, SourcePlace place) {
  const SourceFile *file = unit_files_find(self->sources, place.file);
  Str bytes = file ? file->ported_file->text : STR("");
  void **slot = map_slot(&self->arena, &self->texts, place.file);
  if (!*slot) {
    if (!file && project_read(&self->arena, query_project(self), place.file, &bytes) < 0)
      bytes = STR("");
    *slot = text_new(bytes, self->can.encoding);
  }
  uint32_t size = (uint32_t)text_bytes(*slot).len;
  put_range(out, key, *slot, place.range.end <= size ? place.range : (Range){size, size});
}

void query_put_location(Query *self, JsonWriter *out, SourcePlace place) {
  const Str *uri = map_get(&self->open_uris, place.file);
  begin_object(out, NULL);
  put_string(out, "uri", uri ? *uri : quirks_uri(&self->arena, self->quirks, place.file));
  query_put_range(self, out, "range", place);
  end_object(out);
}
