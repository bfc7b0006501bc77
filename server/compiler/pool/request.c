#include "compiler/pool/request.h"

#include "compiler/pool/cache_folder.h"
#include "protocol/json_writer.h"

uint64_t input_key(const UnitInput *input) {
  uint64_t key = digest_list(digest_text(input->skips_bodies, input->path), &input->arguments);
  key = digest_number(digest_number(key, input->lanes), input->is_plain);
  return digest_text(key, input->opening) | 1;
}

static uint64_t file_digest(const InputFile *file) { return digest_text(file->digest, file->path); }

uint64_t input_contents(const UnitInput *input) {
  uint64_t digest = 0;
  VEC_EACH (const InputFile, file, &input->files) digest = digest_number(digest, file_digest(file));
  return digest | 1;
}

uint64_t request_digest(const UnitInput *input, const char *method, Str question) {
  uint64_t digest = digest_number(input_key(input), input_contents(input));
  /* The worker does not look for a header beside a file when a layer says that there is none. */
  VEC_EACH (const PrefixLayer, layer, &input->layers)
    digest = digest_text(digest_text(digest, layer->text), layer->folder);
  digest = digest_number(digest_number(digest, input->is_hip), input->is_cuda);
  return digest_text(digest_text(digest, str_from(method)), question);
}

void sent_files_release(SentFiles *self) {
  free(self->digests);
  *self = (SentFiles){0};
}

static void put_list(JsonWriter *out, const char *key, const StrVec *list) {
  begin_array(out, key);
  VEC_EACH (const Str, item, list) put_string_verbatim(out, NULL, *item);
  end_array(out);
}

static void put_layer(JsonWriter *out, const PrefixLayer *layer) {
  begin_object(out, NULL);
  put_string_verbatim(out, "text", layer->text);
  put_string_verbatim(out, "folder", layer->folder);
  put_bool(out, "readsProject", layer->reads_project);
  begin_array(out, "pieces");
  VEC_EACH (const PrefixPiece, piece, &layer->pieces) {
    begin_object(out, NULL);
    put_string_verbatim(out, "path", piece->path);
    put_int(out, "start", piece->range.start);
    put_int(out, "end", piece->range.end);
    put_int(out, "line", piece->line);
    end_object(out);
  }
  end_array(out);
  end_object(out);
}

static void put_layers(JsonWriter *out, const UnitInput *input, bool is_kept) {
  begin_array(out, "layers");
  if (input->is_hip) put_layer(out, &(PrefixLayer){STR("\n")}); /* for the wrapper header */
  if (!is_kept)
    VEC_EACH (const PrefixLayer, layer, &input->layers) put_layer(out, layer);
  else if (input->opening.len)
    put_layer(out, &(PrefixLayer){input->opening});
  end_array(out);
}

static void put_unit(JsonWriter *out, const UnitInput *input, const RequestOptions *options) {
  put_string_verbatim(out, "path", input->path);
  put_list(out, "arguments", &input->arguments);
  put_bool(out, "isHip", input->is_hip);
  put_bool(out, "isCuda", input->is_cuda);
  put_bool(out, "isKept", options->is_kept);
  put_bool(out, "skipsBodies", input->skips_bodies);
  put_int(out, "lanes", input->lanes);
  if (!input->is_plain && !options->is_plain) put_layers(out, input, options->is_kept);
  put_string_verbatim(out, "cache", cache_folder(out->text.arena));
  put_string_verbatim(out, "answerFile", options->answer_file);
}

static int compare_digests(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static void put_files(JsonWriter *out, const UnitInput *input, SentFiles *sent) {
  SentFiles next = {input_contents(input), heap_alloc((input->files.len + 1) * sizeof(uint64_t))};
  begin_array(out, "files");
  VEC_EACH (const InputFile, file, &input->files) {
    uint64_t digest = next.digests[next.count++] = file_digest(file);
    begin_object(out, NULL);
    put_string_verbatim(out, "path", file->path);
    if (!sent->count ||
        !bsearch(&digest, sent->digests, sent->count, sizeof digest, compare_digests))
      put_string_verbatim(out, "text", file->text);
    end_object(out);
  }
  end_array(out);
  qsort(next.digests, next.count, sizeof *next.digests, compare_digests);
  sent_files_release(sent);
  *sent = next;
}

Str request_write(Arena *arena, const UnitInput *input, Str question, const RequestOptions *options,
                  SentFiles *sent) {
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  if (sent->contents == 0) put_unit(&out, input, options);
  if (sent->contents != input_contents(input)) put_files(&out, input, sent);
  if (question.len) put_raw(&out, "question", question);
  end_object(&out);
  return json_written(&out);
}
