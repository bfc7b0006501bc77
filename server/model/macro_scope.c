#include "model/macro_scope.h"

#include "model/directive_queries.h"
#include "model/lookup.h"
#include "model/scopes.h"
#include "syntax/match.h"

enum { DEEPEST_NESTING = 4, MOST_USES = 512, FURTHEST_LOCAL = 4096 };

/* `const int warpSize = 32` means what CUDA's does, so an edit of the macro suits it too. */
static bool repeats_warp_size(const Source *source, TokenId name) {
  return token_is(source, name, "warpSize") &&
         str_is(span_text(source, assigned_value(source, name)), "32");
}

/* The start of the function that holds `place`, or of the outermost class around that. */
static TokenId outermost_start(const Source *source, TokenId place) {
  const Function *function = source_function_of(source, place);
  TokenId start = function ? function->tokens.first : place;
  for (uint32_t at = source_scope_of(source, place); source->scopes.items[at].kind == SCOPE_RECORD;
       at = source->scopes.items[at].parent)
    start = statement_start(source, source->scopes.items[at].tokens.first - 1);
  return start;
}

/* A parameter, a local or a template's parameter. */
static bool sees_local(const Source *source, Str name, TokenId place) {
  TokenId first = source_first_use(source, name), start = outermost_start(source, place);
  for (TokenId at = place; first && at >= start && at && place - at < FURTHEST_LOCAL; at--)
    if (token_kind(source, at) == TOK_NAME &&
        source->tokens[at].symbol == source->tokens[first].symbol && declares_local(source, at) &&
        span_has(local_scope(source, at), place))
      return !repeats_warp_size(source, at);
  return false;
}

static bool sees_member(FileModel *file, Str name, TokenId place) {
  VisibleVec declarations = lookup_declared(file, name);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->is_member &&
        !(str_is(name, "warpSize") && str_is(seen->declared->value, "32")) &&
        is_in_scope(file, place, seen->declared->scope))
      return true;
  return false;
}

bool is_shadowed_at(FileModel *file, Str name, TokenId place) {
  return sees_local(file->source, name, place) || sees_member(file, name, place);
}

typedef struct {
  FileModel *file;
  Str name;
  const Source *source; /* the one being read */
  StrVec macros;        /* that lead to the name */
  int own_uses, other_uses;
} Count;

static void count_uses(Count *self, Str macro, int depth) {
  const Source *source = self->source;
  EACH_USE (use, source, macro) {
    if (self->own_uses + self->other_uses > MOST_USES) return;
    const Directive *outer = source_directive_of(source, use);
    if (!outer) {
      bool is_own = sees_local(source, self->name, use) ||
                    (source == self->file->source && sees_member(self->file, self->name, use));
      ++*(is_own ? &self->own_uses : &self->other_uses);
    } else if (outer->kind == DIRECTIVE_DEFINE && span_has(outer->body, use) &&
               depth < DEEPEST_NESTING &&
               !strvec_contains(&self->macros, defined_name(source, outer))) {
      VEC_PUSH(self->file->arena, &self->macros, defined_name(source, outer));
      count_uses(self, defined_name(source, outer), depth + 1);
    }
  }
}

static void count_other_files(Count *self) {
  FileModel *file = self->file;
  StrVec macros = self->macros;
  for (size_t i = 0; i < macros.len && i < DEEPEST_NESTING; i++) {
    Str macro = macros.items[i];
    StrVec texts = file->index->files_with(file->index->self, file->arena, macro, file->path);
    VEC_EACH (const Str, text, &texts) {
      if (!str_contains(*text, self->name)) {
        self->other_uses++;
        continue;
      }
      self->source = source_parse(file->arena, *text);
      if (directive_on(self->source, DIRECTIVE_DEFINE, macro)) continue;
      self->macros = (StrVec){0};
      count_uses(self, macro, 0);
    }
  }
}

Shadowing shadowing_in_macro(FileModel *file, TokenId name) {
  const Source *source = file->source;
  const Directive *macro = source_directive_of(source, name);
  if (!macro || macro->kind != DIRECTIVE_DEFINE || !span_has(macro->body, name) ||
      is_member_access(source, name) || is_preceded_by(source, name, TOK_SCOPE))
    return SHADOWED_NEVER;
  Count count = {file, token_text(source, name), source};
  const Mapping *row = parsed_file_row(&file->parsed, name);
  bool reads_others = file->index && row && row->kind == MAPPING_VARIABLE &&
                      !str_in(count.name, "threadIdx blockIdx blockDim gridDim") &&
                      (file->kind == FILE_HEADER || file->kind == FILE_DEVICE_HEADER);
  VEC_PUSH(file->arena, &count.macros, defined_name(source, macro));
  count_uses(&count, count.macros.items[0], 0);
  if (reads_others) count_other_files(&count);
  return !count.own_uses ? SHADOWED_NEVER : count.other_uses ? SHADOWED_SOMETIMES : SHADOWED_ALWAYS;
}
