/* The format is that of gitformat-index(5). */
#include "project/files/git_index.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "project/files/files.h"

enum { STAT_SIZE = 40, HAS_MORE_FLAGS = 0x4000, LONGEST_PATH = 4096 };
enum { SHA1_SIZE = 20, SHA256_SIZE = 32 };

static Str take(Str *rest, size_t count) {
  Str bytes = str_slice(*rest, 0, count < rest->len ? count : rest->len);
  *rest = str_skip(*rest, bytes.len);
  return bytes;
}

static uint32_t take_number(Str *rest, size_t size) {
  Str bytes = take(rest, size);
  uint32_t number = 0;
  for (size_t i = 0; i < bytes.len; i++) number = number << 8 | (unsigned char)bytes.ptr[i];
  return number;
}

static size_t take_varint(Str *rest) {
  uint32_t byte = take_number(rest, 1);
  size_t number = byte & 0x7F;
  while ((byte & 0x80) && number < LONGEST_PATH) {
    byte = take_number(rest, 1);
    number = (number + 1) << 7 | (byte & 0x7F);
  }
  return number;
}

static Str shared_index_name(Arena *arena, Str extensions, size_t hash_size) {
  StrBuf name = {arena};
  while (extensions.len > hash_size && name.len == 0) {
    bool is_link = str_is(take(&extensions, 4), "link");
    uint32_t size = take_number(&extensions, 4);
    Str data = take(&extensions, size);
    for (size_t i = 0; is_link && i < hash_size && i < data.len; i++)
      strbuf_format(&name, "%02x", (unsigned char)data.ptr[i]);
  }
  return strbuf_str(&name);
}

Str git_index_parse(Arena *arena, Str bytes, size_t hash_size, StrVec *paths) {
  if (!str_is(take(&bytes, 4), "DIRC")) return STR("");
  uint32_t version = take_number(&bytes, 4);
  Str path = STR("");
  for (uint32_t count = take_number(&bytes, 4); count && bytes.len; count--) {
    size_t start = bytes.len;
    take(&bytes, STAT_SIZE + hash_size);
    if (take_number(&bytes, 2) & HAS_MORE_FLAGS) take(&bytes, 2);
    if (version >= 4) {
      size_t dropped = take_varint(&bytes);
      if (dropped > path.len || path.len > LONGEST_PATH) return STR("");
      path = str_concat(arena, str_slice(path, 0, path.len - dropped), str_cut(&bytes, '\0'));
    } else {
      path = str_cut(&bytes, '\0');
      take(&bytes, (8 - (start - bytes.len) % 8) % 8);
    }
    if (path.len) VEC_PUSH(arena, paths, path);
  }
  return shared_index_name(arena, bytes, hash_size);
}

static Str contents_of(Arena *arena, Str folder, Str name) {
  Str bytes;
  return file_read_up_to(arena, path_resolve(arena, folder, name), INT32_MAX, &bytes) < 0 ? STR("")
                                                                                          : bytes;
}

GitIndex git_index_load(Arena *arena, Str folder) {
  while (file_info(path_resolve(arena, folder, STR(".git"))).type == FILE_MISSING) {
    if (folder.len <= 1) return (GitIndex){0};
    folder = path_folder(folder);
  }
  /* In a submodule or a linked work tree, .git is a file that says where the repository is. */
  Str pointer = str_trim(contents_of(arena, folder, STR(".git"))), lead = STR("gitdir: ");
  Str repository = path_resolve(
      arena, folder, str_starts_with(pointer, lead) ? str_skip(pointer, lead.len) : STR(".git"));
  Str common =
      path_resolve(arena, repository, str_trim(contents_of(arena, repository, STR("commondir"))));
  bool is_sha256 = str_contains_ignoring_case(contents_of(arena, common, STR("config")),
                                              "objectformat = sha256");
  size_t hash_size = is_sha256 ? SHA256_SIZE : SHA1_SIZE;

  GitIndex self = {folder};
  Str shared =
      git_index_parse(arena, contents_of(arena, repository, STR("index")), hash_size, &self.paths);
  if (shared.len)
    git_index_parse(arena,
                    contents_of(arena, repository, str_concat(arena, STR("sharedindex."), shared)),
                    hash_size, &self.paths);
  VEC_SORT(&self.paths, compare_strs);
  return self;
}

static Str first_from(const GitIndex *self, Str key) {
  size_t at = VEC_COUNT_BELOW(&self->paths, &key, compare_strs);
  return at < self->paths.len ? self->paths.items[at] : STR("");
}

bool git_index_tracks(Arena *scratch, const GitIndex *self, Str path) {
  if (self->paths.len == 0 || !path_is_within(path, self->top)) return false;
  Str name = str_skip(path, self->top.len + (self->top.len > 1));
  if (str_eq(first_from(self, name), name)) return true;
  Str prefix = str_concat(scratch, name, STR("/"));
  return str_starts_with(first_from(self, prefix), prefix);
}
