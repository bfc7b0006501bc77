#include "compiler/repairs/settings_fix.h"

#include "base/path.h"
#include "compiler/repairs/compiler_error.h"
#include "project/files/files.h"
#include "protocol/json_writer.h"

static Edit insertion(const Source *source, TokenId after, Str text) {
  uint32_t offset = source->tokens[after].end;
  return (Edit){{offset, offset}, text};
}

/* Edits the text, so that comments and layout stay. No text if the file has another shape. */
static Edit list_addition(Arena *arena, Str text, Str key, Str item) {
  const Source *source = source_parse(arena, text);
  Str member = str_format(arena, "\n  %.*s: [%.*s]", STR_ARG(key), STR_ARG(item));
  if (token_kind(source, 1) == TOK_END) {
    Range end = {(uint32_t)text.len, (uint32_t)text.len};
    return (Edit){end, str_format(arena, "{%s\n}\n", member.ptr)};
  }
  if (token_kind(source, 1) != TOK_LBRACE) return (Edit){0};
  for (TokenId at = 2; token_kind(source, at) != TOK_END; at = token_skip(source, at)) {
    if (!str_eq(token_text(source, at), key) || token_kind(source, at + 1) != TOK_COLON) continue;
    if (token_kind(source, at + 2) != TOK_LBRACKET) return (Edit){0};
    bool is_empty = token_kind(source, at + 3) == TOK_RBRACKET;
    return insertion(source, at + 2, is_empty ? item : str_concat(arena, item, STR(", ")));
  }
  return insertion(
      source, 1,
      str_concat(arena, member, token_kind(source, 2) == TOK_RBRACE ? STR("\n") : STR(",")));
}

void offer_setting(const UnitFiles *unit, Finding *finding, const char *key, Str value) {
  Arena *arena = unit->arena;
  Project *project = unit->unit_cache->project;
  Str path = path_resolve(arena, project_root(project), STR(SETTINGS_FILE)), text = STR("");
  if (project_read(arena, project, path, &text) < 0 && file_info(path).type != FILE_MISSING) return;
  JsonWriter item = {{arena}};
  put_string(&item, NULL, value);
  Edit edit = list_addition(arena, text, str_format(arena, "\"%s\"", key), json_written(&item));
  if (edit.text.len == 0) return;
  edit.path = path;
  Fix *fix =
      offer_fix(arena, finding, FIX_SAFE,
                str_format(arena, "Add %.*s to \"%s\" in " SETTINGS_FILE, STR_ARG(value), key));
  VEC_PUSH(arena, &fix->edits, edit);
}
