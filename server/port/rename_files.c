#include "port/rename_files.h"

#include "base/lines.h"
#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "port/unported.h"
#include "project/files/files.h"
#include "syntax/query.h"

static Str new_name(Arena *arena, Str path) {
  return str_concat(arena, str_slice(path, 0, path.len - strlen("cu")), STR("hip"));
}

static Renames choose_files(Arena *arena, const FileSet *file_set, ProblemVec *skipped) {
  Renames self = {0};
  Map linked = {0};
  VEC_EACH (const Str, link, &file_set->links)
    map_add(arena, &linked, file_real_path(arena, *link));
  VEC_EACH (const FileSetItem, file, &file_set->files) {
    if (file->is_bystander || !str_is(path_extension(file->path), "cu")) continue;
    Str target = new_name(arena, file->path), text;
    Arena scratch = {0};
    bool is_readable = !file_set_read(&scratch, file, &text);
    arena_release(&scratch);
    if (!is_readable) continue;
    Str obstacle = STR("");
    if (link_info(target).type != FILE_MISSING)
      obstacle = str_concat(arena, path_name(target), STR(" exists already"));
    else if (link_info(file->path).type == FILE_LINK)
      obstacle = STR("it is a symbolic link");
    else if (linked.len && map_get(&linked, file_real_path(arena, file->path)))
      obstacle = STR("a symbolic link leads to it");
    if (obstacle.len) {
      VEC_PUSH(arena, skipped,
               (Problem){file->path, .message = str_concat(arena, STR("not renamed: "), obstacle)});
      continue;
    }
    map_add(arena, &self.paths, file->path);
    map_add(arena, &self.names, path_name(file->path));
  }
  return self;
}

/* A build file may spell a path through a variable, so that only the name is of use. */
static bool keeps_name(void *renames, Str path) {
  const Renames *self = renames;
  if (map_get(&self->paths, path)) return false;
  return file_info(path).type != FILE_MISSING || !map_get(&self->names, path_name(path));
}

static bool file_exists(void *renames, Str path) {
  (void)renames;
  return file_info(path).type != FILE_MISSING;
}

static Patch rename_in_build_file(Arena *arena, const Renames *self, Str path, Str text) {
  return build_file_rename_sources(arena, path, text,
                                   &(Renaming){(void *)self, keeps_name, file_exists});
}

static Problem note_at(Str path, Str text, size_t offset, Str message) {
  Problem note = {path, 1, (uint32_t)offset - line_start(text, (uint32_t)offset) + 1, message};
  for (size_t i = 0; i < offset; i++) note.line += text.ptr[i] == '\n';
  return note;
}

/* Whether the pattern whose wildcard stands at `at` can match the path. Only the plain folder and
 * prefix before the wildcard can rule it out: a variable may stand for anything. */
static bool may_match(Str text, size_t at, Str path) {
  size_t start = at;
  while (start && (is_word_char(text.ptr[start - 1]) || text.ptr[start - 1] == '/')) start--;
  if (start && strchr("$%\\", text.ptr[start - 1])) /* a variable, a format or an escape */
    while (start < at && text.ptr[start] != '/') start++;
  Str plain = str_slice(text, start, at);
  while (plain.len) {
    Str part = str_cut(&plain, '/');
    if (part.len && str_find(path, part) == STR_NPOS) return false;
  }
  return true;
}

static bool splits_a_pattern(Arena *arena, const Renames *self, const FileSet *file_set,
                             const StrVec *kept, ProblemVec *skipped) {
  VEC_EACH (const FileSetItem, file, &file_set->files) {
    Str folder = path_folder(file->path), text;
    if (!is_build_file(file->path) || file_set_read(arena, file, &text)) continue;
    bool has_renamed = false;
    VEC_EACH (const MapEntry, path, &self->paths) has_renamed |= path_is_within(path->key, folder);
    if (!has_renamed) continue;
    Patch patch = rename_in_build_file(arena, self, file->path, text);
    VEC_EACH (const TextEdit, edit, &patch.edits) {
      /* The edit replaces the extension of a glob, `*.cu`, or of a pattern rule, `%.cu`. */
      if (edit->range.start < 2 || !strchr("*%", text.ptr[edit->range.start - 2])) continue;
      size_t at = edit->range.start - 2;
      VEC_EACH (const Str, path, kept) {
        if (!path_is_within(*path, folder) || !may_match(text, at, *path)) continue;
        VEC_PUSH(arena, skipped,
                 note_at(file->path, text, at,
                         str_format(arena,
                                    "no file is renamed, because this pattern cannot match both "
                                    "the renamed files and %s, which would keep its name",
                                    path_relative(arena, folder, *path).ptr)));
        return true;
      }
    }
  }
  return false;
}

Renames renames_choose(Arena *arena, const FileSet *file_set, ProblemVec *skipped) {
  Renames self = choose_files(arena, file_set, skipped);
  StrVec kept = {0};
  VEC_EACH (const FileSetItem, file, &file_set->files)
    if (str_is(path_extension(file->path), "cu") && !map_get(&self.paths, file->path))
      VEC_PUSH(arena, &kept, file->path);
  VEC_EACH (const Omission, omission, &file_set->omissions)
    if (omission->cause == OMITTED_EXCLUDED && str_is(path_extension(omission->path), "cu"))
      VEC_PUSH(arena, &kept, omission->path);
  if (kept.len && splits_a_pattern(arena, &self, file_set, &kept, skipped)) return (Renames){0};
  VEC_EACH (Str, path, &kept) map_put(arena, &self.kept_names, path_name(*path), path);
  return self;
}

/* The longest of `names` that ends at `end`, and is a whole name there; else empty. */
static Str name_ending_at(const Map *names, Str text, size_t end) {
  enum { LONGEST_NAME = 255 };
  Str found = STR("");
  if (end < text.len && is_word_char(text.ptr[end])) return found;
  for (size_t len = 1; len <= end && len <= LONGEST_NAME && text.ptr[end - len] != '/'; len++) {
    size_t start = end - len;
    bool is_whole =
        start == 0 || !(is_word_char(text.ptr[start - 1]) || text.ptr[start - 1] == '-');
    if (is_whole && map_get(names, str_slice(text, start, end)))
      found = str_slice(text, start, end);
  }
  return found;
}

void renames_note_unread(Arena *arena, const Renames *self, const FileSet *file_set,
                         ProblemVec *notes) {
  if (self->paths.len == 0) return;
  UnportedVec unread = unread_files(arena, file_set->whole ? file_set->whole : file_set, true);
  Arena scratch = {0};
  VEC_EACH (const Unported, file, &unread) {
    if (map_get(&file_set->listed, file->path)) continue;
    arena_reset(&scratch);
    Str text = unread_file_text(&scratch, file->path), name = STR("");
    for (size_t end = 0, at;
         !name.len && (at = str_find(str_skip(text, end), STR(".cu"))) != STR_NPOS;) {
      end += at + strlen(".cu");
      bool is_pattern = end > 3 && strchr("*%", text.ptr[end - 4]) && !is_word_char(text.ptr[end]);
      name = is_pattern ? str_slice(text, end - 4, end) : name_ending_at(&self->names, text, end);
    }
    if (name.len)
      VEC_PUSH(arena, notes,
               note_at(file->path, text, (size_t)(name.ptr - text.ptr),
                       str_format(
                           arena,
                           "this line names %.*s, which is renamed to %s; hipls does not port this "
                           "file, so change the name here by hand",
                           STR_ARG(name), new_name(arena, name).ptr)));
  }
  arena_release(&scratch);
}

/* Where a variable hides the folder, a name may mean a namesake that is not renamed. */
static void note_namesakes(Arena *arena, const Renames *self, const FileSetItem *file, Str text,
                           const Patch *mentions, ProblemVec *notes) {
  VEC_EACH (const TextEdit, edit, &mentions->edits) {
    Str name = name_ending_at(&self->kept_names, text, edit->range.end);
    if (name.len == 0) continue;
    size_t start = (size_t)(name.ptr - text.ptr);
    while (start && !is_space(text.ptr[start - 1]) && !strchr("\"'(=", text.ptr[start - 1]))
      start--;
    Str folder = path_folder(file->path);
    if (map_get(&self->paths, path_resolve(arena, folder, str_slice(text, start, edit->range.end))))
      continue;
    const Str *namesake = map_get(&self->kept_names, name);
    VEC_PUSH(
        arena, notes,
        note_at(file->path, text, start,
                str_format(
                    arena,
                    "this line now names %s; if it meant %s, which keeps its name, change it back",
                    new_name(arena, name).ptr, path_relative(arena, folder, *namesake).ptr)));
  }
}

static Patch rename_includes(Arena *arena, const Renames *self, const FileSetItem *file,
                             const Source *source) {
  Patch patch = {0};
  VEC_EACH (const Directive, directive, &source->directives) {
    if (directive->kind != DIRECTIVE_INCLUDE) continue;
    Str name = directive_header(source, directive);
    if (!str_is(path_extension(name), "cu")) continue;
    Range range = token_range(source, directive->operands.first);
    bool is_quoted = source->text.ptr[range.start] == '"';
    if (map_get(&self->paths, project_resolve_include(file->project, file->path, name, is_quoted)))
      VEC_PUSH(arena, &patch.edits, (TextEdit){{range.end - 3, range.end - 1}, STR("hip")});
  }
  return patch;
}

/* A program that compiles a kernel at run time opens its source by name. */
static void note_strings(Arena *arena, const Renames *self, const FileSetItem *file,
                         const Source *source, ProblemVec *notes) {
  Lines lines = {0};
  for (TokenId id = 1; id < source->token_count; id++) {
    if (token_kind(source, id) != TOK_STRING) continue;
    Range range = string_contents(source, id);
    Str name = path_name(str_range(source->text, range));
    if (!map_get(&self->names, name)) continue;
    if (lines.starts.len == 0) lines = lines_index(arena, source->text);
    uint32_t line = lines_find(&lines, range.start);
    VEC_PUSH(arena, notes,
             (Problem){file->path, line + 1, range.start - lines.starts.items[line] + 1,
                       str_format(arena, "this string names %.*s, which is renamed to %s",
                                  STR_ARG(name), new_name(arena, name).ptr)});
  }
}

void renames_apply(Arena *arena, const Renames *self, const FileSetItem *file, Change *change,
                   ProblemVec *notes) {
  if (map_get(&self->paths, file->path)) change->new_path = new_name(arena, file->path);
  Patch mentions = {0};
  if (self->paths.len && is_build_file(file->path)) {
    mentions = rename_in_build_file(arena, self, file->path, change->after);
    note_namesakes(arena, self, file, change->after, &mentions, notes);
  } else if (str_contains(change->after, STR(".cu\"")) ||
             str_contains(change->after, STR(".cu>"))) {
    const Source *source = source_parse(arena, change->after);
    mentions = rename_includes(arena, self, file, source);
    note_strings(arena, self, file, source, notes);
  }
  patch_append(arena, &change->patch, change->after, &mentions);
  change->after = patch_apply(arena, &mentions, change->after);
}
