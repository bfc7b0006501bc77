#include "edits/insertion_points.h"

#include "base/lines.h"
#include "base/path.h"
#include "edits/hipls_comments.h"
#include "model/directive_queries.h"
#include "support/pieces.h"

/* A header or macro that the file gets at one of its directives. */
typedef struct {
  Str name;
  const Directive *directive;
} Provided;

struct Placement {
  Arena *arena;
  const Source *source;
  size_t first_directive; /* after the preamble */
  uint32_t top;
  VEC(Provided) headers;
};

bool header_provides(Str header, Str wanted) {
  if (str_eq(header, wanted)) return true;
  if (str_is(wanted, "hip/hip_runtime_api.h")) return str_is(header, RUNTIME_HEADER);
  return str_is(wanted, "cmath") && str_is(header, "math.h");
}

bool configures_headers(Str macro) {
  return (macro.len && macro.ptr[0] == '_') || str_starts_with(macro, STR("HIP")) ||
         str_in(macro, "NDEBUG NOMINMAX WIN32_LEAN_AND_MEAN WINDOWS_LEAN_AND_MEAN UNICODE");
}

/* A precompiled header must be the first thing that the compiler sees. */
static bool is_precompiled(Str header) {
  Str name = path_name(header);
  return str_in(name, "stdafx.h StdAfx.h pch.h pch.hpp precomp.h precomp.hpp precompiled.h");
}

static bool is_preamble(const Source *source, size_t index) {
  const Directive *directive = &source->directives.items[index];
  const Branch *branch = &source->branches.items[directive->branch];
  Str word = token_text(source, directive->operands.first);
  switch (directive->kind) {
  case DIRECTIVE_PRAGMA: return str_is(word, "once");
  case DIRECTIVE_IF: return branch->is_include_guard;
  case DIRECTIVE_INCLUDE: return is_precompiled(directive_header(source, directive));
  case DIRECTIVE_DEFINE:
    return configures_headers(word) || (branch->is_include_guard && branch->directive + 1 == index);
  default: return false;
  }
}

/* `#ifndef X`, `#define X`, `#endif` for a macro that configures headers. */
static bool is_guarded_configuration(const Source *source, size_t index) {
  const Directive *directive = &source->directives.items[index];
  return index + 2 < source->directives.len && directive[0].kind == DIRECTIVE_IF &&
         directive[1].kind == DIRECTIVE_DEFINE && directive[2].kind == DIRECTIVE_ENDIF &&
         directive[2].next_code == 1 &&
         configures_headers(token_text(source, directive[1].operands.first));
}

/* Moves from the start of a line to that of the comment right above it, which belongs to it. */
static uint32_t above_attached_comment(const Source *source, uint32_t line, uint32_t least) {
  Str text = source->text;
  uint32_t top = line;
  while (top > least) {
    uint32_t above =
        line_start(text, top - 1 - (top > 1 && str_is(str_slice(text, top - 2, top), "\r\n")));
    const Range *comment = comment_at(source, above + (uint32_t)line_indent(text, above).len);
    if (!comment || comment->start < least) break;
    top = line_start(text, comment->start);
    if (str_starts_with(str_range(text, *comment), STR("// hipls-")))
      line = top;
    else if (comment == source->comments.items && least == 0)
      return line; /* the file's own heading */
  }
  return top;
}

static void find_top(Placement *self) {
  const Source *source = self->source;
  size_t index = 0;
  while (index < source->directives.len && source->directives.items[index].next_code == 1) {
    size_t step = is_guarded_configuration(source, index) ? 3 : is_preamble(source, index);
    if (step == 0) break;
    index += step;
  }
  self->first_directive = index;
  uint32_t next = source->tokens[1].start;
  if (index < source->directives.len && source->directives.items[index].range.start < next)
    next = source->directives.items[index].range.start;
  uint32_t least =
      index ? next_line_start(source->text, source->directives.items[index - 1].range.end) : 0;
  self->top = above_attached_comment(source, comment_line_for(source, next), least);
  if (self->top < least) self->top = least;
}

static void add_headers(Placement *self, const FileSummary *summary, const Directive *directive) {
  VEC_EACH (const SummaryInclude, include, &summary->includes)
    if (!include->is_conditional && include->ported.len)
      VEC_PUSH(self->arena, &self->headers,
               (Provided){str_copy(self->arena, include->ported), directive});
}

Placement *placement_make(const FileModel *file) {
  Placement *self = ARENA_NEW(file->arena, Placement);
  *self = (Placement){file->arena, file->source};
  find_top(self);
  for (size_t i = 0; i < file->summary->includes.len; i++) {
    const SummaryInclude *include = &file->summary->includes.items[i];
    Str name = include->ported.len && !file->resolved[i] ? include->ported : include->name;
    VEC_PUSH(file->arena, &self->headers, (Provided){name, include_directive(file, i)});
  }
  VEC_EACH (const Included, included, &file->included)
    if (!included->is_conditional)
      add_headers(self, included->summary, include_directive(file, included->through));
  return self;
}

static bool comes_before(const Placement *self, const Directive *directive, uint32_t offset) {
  return directive->range.start <= offset &&
         source_branch_within(self->source, source_branch_at(self->source, offset),
                              directive->branch);
}

bool placement_has(const Placement *self, const Requirement *requirement) {
  const Source *source = self->source;
  if (requirement->kind == REQUIRES_RUNTIME) return false; /* its rule has looked */
  if (requirement->kind == REQUIRES_INCLUDE) {
    VEC_EACH (const Provided, header, &self->headers)
      if (header_provides(header->name, requirement->name) &&
          comes_before(self, header->directive, requirement->needed_at))
        return true;
    return false;
  }
  if (requirement->kind == REQUIRES_MACRO)
    return directive_on(source, DIRECTIVE_DEFINE, requirement->name) != NULL;

  const Directive *guard =
      directive_on(source, DIRECTIVE_DEFINE, support_guard(self->arena, requirement->name));
  if (!guard || guard->range.start > requirement->needed_at) return false;
  return source_branch_within(source, source_branch_at(source, requirement->needed_at),
                              source->branches.items[guard->branch].parent);
}

uint32_t placement_top(const Placement *self) { return self->top; }

static bool is_between_declarations(const Source *source, const Directive *directive) {
  TokenId next = directive->next_code;
  TokenKind before = token_kind(source, next - 1);
  return !source->tokens[next].parent && !kind_closes(token_kind(source, next)) &&
         (before == TOK_END || before == TOK_SEMICOLON || before == TOK_RBRACE);
}

/* A comment at its end silences the next line too, so nothing may come between the two. */
static bool silences_next_line(const Source *source, const Directive *directive) {
  Str text = source->text;
  uint32_t next = next_line_start(text, directive->range.end);
  return str_contains(str_slice(text, directive->range.start, next), STR(IGNORE_MARK)) &&
         str_trim(str_slice(text, next, line_end(text, next))).len;
}

uint32_t placement_for(const Placement *self, Range uses) {
  const Source *source = self->source;
  uint32_t first = source_branch_at(source, uses.start), last = source_branch_at(source, uses.end);
  for (size_t i = source_directive_from(source, uses.start); i-- > self->first_directive;) {
    const Directive *directive = &source->directives.items[i];
    bool opens_branch = directive->kind >= DIRECTIVE_IF && directive->kind != DIRECTIVE_ENDIF;
    bool ends_includes =
        directive->kind == DIRECTIVE_ENDIF && i > 0 && directive[-1].kind == DIRECTIVE_INCLUDE;
    if ((directive->kind == DIRECTIVE_INCLUDE || opens_branch || ends_includes) &&
        directive->range.end < uses.start && is_between_declarations(source, directive) &&
        source_branch_within(source, first, directive->branch) &&
        source_branch_within(source, last, directive->branch) &&
        !silences_next_line(source, directive))
      return next_line_start(source->text, directive->range.end);
  }
  return self->top;
}
