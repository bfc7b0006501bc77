#include "edits/header_style/style.h"
#include "edits/hipls_comments.h"
#include "model/directive_queries.h"
#include "rules/context.h"

static bool is_mapped(RuleContext *cx, const Mapping *row) {
  return map_get(&cx->header_style->entries, compat_entry(cx->arena, row));
}

/* The first declaration of a name that must be kept from the header, unless another file has it. */
static TokenId first_own_declaration(RuleContext *cx, const Mapping *row) {
  TokenId first = 0;
  VisibleVec declarations = lookup_declared(cx->file, row->cuda);
  VEC_EACH (const Visible, seen, &declarations) {
    if (!must_escape_header(row, seen->declared)) continue;
    if (!seen->is_here) return 0;
    if (!first || seen->declared->token < first) first = seen->declared->token;
  }
  return first;
}

static int compare_names(const void *a, const void *b) {
  return compare_sizes(((const CudaName *)a)->token, ((const CudaName *)b)->token);
}

/* Its start, or the start of the statement that it is a part of. */
static uint32_t line_above(const Source *source, TokenId name) {
  while (source->tokens[name].parent) name = source->tokens[name].parent;
  return comment_line_for(source, source->tokens[statement_around(source, name).first].start);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!cx->header_style) return;
  VEC(CudaName) own = {0};
  VEC_EACH (const uint32_t, symbol, &cx->file->parsed.mapped) {
    const Mapping *row = cx->file->parsed.rows[*symbol];
    TokenId name = first_own_declaration(cx, row);
    if (name && !directive_on(source, DIRECTIVE_UNDEF, row->cuda))
      VEC_PUSH(cx->arena, &own, (CudaName){name, row});
  }
  VEC_SORT(&own, compare_names);
  /* A loader has hundreds, which share one guard. */
  uint32_t line = 0;
  VEC_EACH (const CudaName, name, &own) {
    Range range = token_range(source, name->token);
    if (name == own.items ||
        source_branch_at(source, line) != source_branch_at(source, range.start))
      line = line_above(source, name->token);
    bool clashes = is_mapped(cx, name->row);
    Finding *finding = report(cx, clashes ? SEVERITY_WARNING : SEVERITY_HINT, range,
                              "The project declares its own %.*s, but " COMPAT_HEADER
                              " renames it to %.*s on AMD%s. Undefine that macro in this file",
                              STR_ARG(name->row->cuda), STR_ARG(name->row->hip),
                              clashes ? "" : " once any file uses the CUDA name");
    fix_insert(cx->arena, add_safe_fix(cx, finding, STR("Undefine the header's macro")), line,
               str_format(cx->arena, "#undef %.*s\n", STR_ARG(name->row->cuda)));
  }
}

const Rule rule_header_clash = {
    .code = "header-clash",
    .check = check,
};
