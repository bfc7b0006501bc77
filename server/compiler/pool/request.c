#include "compiler/pool/request.h"

#include "base/path.h"
#include "compiler/pool/cache_folder.h"
#include "protocol/json_writer.h"

uint64_t input_key(const UnitInput *input) {
  uint64_t key = digest_list(digest_text(input->skips_bodies, input->path), &input->arguments);
  return digest_text(digest_number(key, input->lanes), input->opening) | 1;
}

static uint64_t file_digest(const InputFile *file) { return digest_text(file->digest, file->path); }

uint64_t input_contents(const UnitInput *input) {
  uint64_t digest = 0;
  VEC_EACH (const InputFile, file, &input->files) digest = digest_number(digest, file_digest(file));
  return digest | 1;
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

static void put_unit(JsonWriter *out, const UnitInput *input, bool is_kept) {
  put_string_verbatim(out, "path", input->path);
  put_list(out, "arguments", &input->arguments);
  put_bool(out, "isHip", input->is_hip);
  put_bool(out, "isCuda", input->is_cuda);
  put_bool(out, "isKept", is_kept);
  put_bool(out, "skipsBodies", input->skips_bodies);
  put_int(out, "lanes", input->lanes);
  put_string_verbatim(out, "opening", input->opening);
  put_list(out, "openingArguments", &input->opening_arguments);
  Str cache = cache_folder(out->text.arena);
  if (cache.len)
    put_string_verbatim(out, "cache", path_resolve(out->text.arena, cache, STR("precompiled")));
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

Str request_write(Arena *arena, const UnitInput *input, Str question, bool is_kept,
                  SentFiles *sent) {
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  if (sent->contents == 0) put_unit(&out, input, is_kept);
  if (sent->contents != input_contents(input)) put_files(&out, input, sent);
  if (question.len) put_raw(&out, "question", question);
  end_object(&out);
  return json_written(&out);
}
