/* Two overloads or `case` labels that the port makes equal, as HIP has one API for CUDA's two. */
#include "compiler/repairs/error_kinds.h"
#include "compiler/repairs/error_site.h"
#include "rules/context.h"
#include "rules/names/merged_overload.h"

/* The first CUDA name in `span` that the port renames, other than `except`, which may be NULL. */
static const Mapping *renamed_in(const PortedFile *ported_file, Span span, const Mapping *except) {
  for (TokenId at = span.first; at < span.end; at++) {
    const NameUse *use =
        analysis_name_at(ported_file->analysis, ported_file_source(ported_file)->tokens[at].start);
    if (use && row_renames(use->row) && (!except || !str_eq(use->row->cuda, except->cuda)))
      return use->row;
  }
  return NULL;
}

/* A `case` label, or a function, around a token; `head` is the part that the compiler compares. */
static bool find_label_or_function(const Source *source, TokenId token, bool is_label, Span *head,
                                   Span *whole) {
  if (is_label) {
    *head = (Span){token, token};
    while (head->first > 1 && token - head->first < 16 &&
           token_keyword(source, head->first) != KW_CASE)
      head->first--;
    while (token_kind(source, head->end) != TOK_END && token_kind(source, head->end) != TOK_COLON)
      head->end++;
    head->end += token_kind(source, head->end) == TOK_COLON;
    *whole = *head;
    return token_keyword(source, head->first) == KW_CASE;
  }
  const Function *function = source_function_of(source, token);
  if (!function || (function->body && token > function->body)) return false;
  *whole = function->tokens;
  *head = (Span){whole->first, function->body ? function->body : whole->end};
  return true;
}

bool repair_merged_names(CompilerError *self) {
  Arena *arena = self->unit->arena;
  MessageKind kind = compiler_error_class(self)->kind;
  bool is_label = kind == MESSAGE_DUPLICATE_CASE;
  if (!is_label && kind != MESSAGE_REDEFINITION) return false;
  Span head, whole, other_head, other_whole;
  const Source *source = ported_file_source(self->ported_file);
  TokenId token = compiler_error_token(self);
  if (!token || !find_label_or_function(source, token, is_label, &head, &whole)) return false;
  const Mapping *name = renamed_in(self->ported_file, head, NULL), *other_name = NULL;
  Overload earlier = {0};
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    const SourceFile *file = unit_files_find(self->unit, note->place.file);
    if (!name || !file || note->classification.kind != MESSAGE_PREVIOUS) continue;
    const Source *other = ported_file_source(file->ported_file);
    TokenId other_token = source_token_at(
        other, ported_file_token_at(file->ported_file, note->place.range.start).start);
    if (other_token &&
        find_label_or_function(other, other_token, is_label, &other_head, &other_whole)) {
      other_name = renamed_in(file->ported_file, other_head, name);
      earlier = (Overload){other, source_function_of(other, other_token)};
    }
  }
  if (!other_name) return false;
  Likeness likeness =
      is_label ? OVERLOADS_ONE_JOB
               : overloads_likeness(arena, self->ported_file->analysis->options, earlier,
                                    (Overload){source, source_function_of(source, token)});
  if (likeness == OVERLOADS_DIFFER) {
    compiler_error_explain(self, "merged-names",
                           "%.*s and %.*s become one type in HIP. The bodies of the two overloads "
                           "differ, so give this one another name.",
                           STR_ARG(other_name->cuda), STR_ARG(name->cuda));
    return true;
  }

  Range range = span_range(source, whole);
  if (!token_in_directive(source, token) && !source_crosses_branches(source, range)) {
    Str title = is_label ? STR("Keep this label for NVIDIA only")
                         : STR("Keep this overload for NVIDIA only");
    fix_surround(arena,
                 likeness == OVERLOADS_SAME ? offer_repair(self, FIX_SAFE, title)
                                            : offer_fix(arena, self->finding, FIX_REVIEW, title),
                 source->text, range, STR("#ifndef __HIP_PLATFORM_AMD__"), STR("#endif"));
  }
  compiler_error_explain(
      self, "merged-names", "%.*s and %.*s become one name in HIP. Keep only one of the two %s.",
      STR_ARG(other_name->cuda), STR_ARG(name->cuda), is_label ? "labels" : "overloads");
  return true;
}
