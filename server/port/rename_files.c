#include "port/rename_files.h"

#include "base/lines.h"
#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "project/files/files.h"
#include "syntax/query.h"

static Str new_name(Arena *arena, Str path) {
  return str_concat(arena, str_slice(path, 0, path.len - strlen("cu")), STR("hip"));
}

Renames renames_choose(Arena *arena, const Tree *tree, ProblemVec *skipped) {
  Renames self = {0};
  Map linked = {0};
  VEC_EACH (const Str, link, &tree->links) map_add(arena, &linked, file_real_path(arena, *link));
  VEC_EACH (const TreeFile, file, &tree->files) {
    if (file->is_bystander || !str_is(path_extension(file->path), "cu")) continue;
    Str target = new_name(arena, file->path), text;
    Arena scratch = {0};
    bool is_readable = !tree_read(&scratch, file, &text);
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

static Patch mend_includes(Arena *arena, const Renames *self, const TreeFile *file,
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
static void note_strings(Arena *arena, const Renames *self, const TreeFile *file,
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

void renames_apply(Arena *arena, const Renames *self, const TreeFile *file, Change *change,
                   ProblemVec *notes) {
  if (map_get(&self->paths, file->path)) change->new_path = new_name(arena, file->path);
  Patch mentions = {0};
  if (self->paths.len && is_build_file(file->path)) {
    mentions = build_file_rename_sources(arena, file->path, change->after,
                                         &(Renaming){(void *)self, keeps_name, file_exists});
  } else if (str_contains(change->after, STR(".cu\"")) ||
             str_contains(change->after, STR(".cu>"))) {
    const Source *source = source_parse(arena, change->after);
    mentions = mend_includes(arena, self, file, source);
    note_strings(arena, self, file, source, notes);
  }
  patch_append(arena, &change->patch, change->after, &mentions);
  change->after = patch_apply(arena, &mentions, change->after);
}
