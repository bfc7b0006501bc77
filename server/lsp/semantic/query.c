#include "lsp/semantic/query.h"

#include "base/path.h"
#include "semantic/views.h"

bool query_place(LspCall *call, Document **document, uint32_t *offset) {
  *document = call_document(call);
  return *document && call_position(call, *document, offset) && call->client->is_standalone &&
         (*document)->language == LANGUAGE_SOURCE && !(*document)->refusal &&
         text_bytes((*document)->text).len <= MOST_PARSED_BYTES;
}

static void dispose(void *query) {
  Query *self = query;
  VEC_EACH (const MapEntry, entry, &self->texts) text_free(entry->value);
  if (self->sources) sources_release(self->sources);
  shared_text_release(self->text);
  arena_release(&self->arena);
  free(self);
}

static void release(Pending *pending) { inquiry_end(&((Query *)pending)->inquiry, dispose); }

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

static void write_result(void *query, Codebase *codebase, const JobResult *job) {
  (void)codebase;
  Query *self = query;
  JsonWriter out = {{&self->arena}};
  self->question.handler(self, job && job->status == JOB_DONE ? job->answer : NULL, &out);
  self->result = json_written(&out);
}

static void ask(Query *self, const Settings *settings) {
  const Sources *sources = self->sources;
  const UnitInput *input = self->view == VIEW_CUDA ? view_as_cuda(sources)
                           : self->view == VIEW_HIP
                               ? view_as_hip(sources, settings->options.gpus.items[0], false)
                               : view_with_stand_ins(sources);
  uint32_t offset = self->question.offset;
  JsonWriter question = {{&self->arena}};
  begin_object(&question, NULL);
  put_int(&question, "offset",
          self->view == VIEW_HIP ? position_to_ported(&self->draft->map, offset) : offset);
  put_string(&question, "prefix", query_word(self));
  end_object(&question);
  inquiry_ask(&self->inquiry, settings, input, self->question.method, json_written(&question),
              write_result);
}

static void gather(void *query, Codebase *codebase, const JobResult *job) {
  Query *self = query;
  const Settings *settings = codebase_settings(codebase);
  self->sources = sources_gather(&self->arena, codebase, self->path, shared_text_bytes(self->text));
  self->draft = self->sources->main->draft;
  self->is_cuda = is_written_in_cuda(self->sources);
  self->view = self->is_cuda && codebase->cuda_path.len              ? VIEW_CUDA
               : settings->rocm_path.len || !self->sources->uses_gpu ? VIEW_HIP
                                                                     : VIEW_STAND_INS;
  note_cuda_names(self);
  if (self->question.needs_toolkit && self->view != VIEW_CUDA)
    write_result(self, codebase, job);
  else
    ask(self, settings);
}

static void on_done(void *query) {
  Query *self = query;
  pending_answer(&self->pending, self->result);
}

static void on_trouble(void *query) { semantics_tell_trouble(((Query *)query)->pending.client); }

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
  self->inquiry = (Inquiry){semantics_pool(client),
                            semantics_workshop(document),
                            PRIORITY_AWAITED,
                            on_done,
                            on_trouble,
                            self};
  inquiry_start(&self->inquiry, gather);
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

void query_put_range(Query *self, JsonWriter *out, const char *key, SourcePlace place) {
  const SourceFile *file = sources_find(self->sources, place.file);
  Str bytes = file ? file->draft->text : STR("");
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
