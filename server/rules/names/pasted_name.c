#include "model/directive_queries.h"
#include "rules/rename_fix.h"

enum { DEEPEST_FORWARDING = 4, MOST_EXPANSIONS = 4096 };

/* The names that one `a##b##c` in a macro gives. */
typedef struct {
  RuleContext *cx;
  StrVec names;
  bool is_complete; /* every use of the macro was understood */
} Expansions;

/* A pasted name in the making: each part is text, or a parameter of the macro at hand. */
typedef struct {
  Str text;
  int parameter; /* -1 for text */
} Part;

typedef VEC(Part) PartVec;

/* False if the name ends inside `span`, as when that is a whole call. */
static bool add_parts(RuleContext *cx, PartVec *parts, const Source *source, Span span) {
  const Directive *macro = source_directive_of(source, span.first);
  for (TokenId at = span.first; at < span.end; at += 2) {
    VEC_PUSH(cx->arena, parts,
             (Part){token_text(source, at), macro_parameter_index(source, macro, at)});
    if (at + 1 < span.end && token_kind(source, at + 1) != TOK_PASTE) return false;
  }
  return true;
}

/* This file, and every other that may use the macro. */
static SourceVec sources_with(RuleContext *cx, Str macro) {
  SourceVec sources = {0};
  VEC_PUSH(cx->arena, &sources, cx->source);
  SourceVec others = other_sources_with(cx->file, macro);
  VEC_EACH (const Source *const, other, &others) VEC_PUSH(cx->arena, &sources, *other);
  return sources;
}

static void expand(Expansions *self, const Source *home, Str macro, const PartVec *parts,
                   int depth);

static void expand_use(Expansions *self, const Source *source, TokenId use, const PartVec *parts,
                       int depth) {
  RuleContext *cx = self->cx;
  const Directive *outer = source_directive_of(source, use);
  if (outer && (outer->kind != DIRECTIVE_DEFINE || use < outer->body.first)) return;
  Call call = call_at(cx->arena, source, use);
  PartVec filled = {0};
  VEC_EACH (const Part, part, parts) {
    if (part->parameter < 0) {
      VEC_PUSH(cx->arena, &filled, *part);
    } else if ((size_t)part->parameter < call.arguments.len) {
      if (!add_parts(cx, &filled, source, call.arguments.items[part->parameter])) break;
    } else if (!call.open) {
      self->is_complete = false;
      return;
    }
  }
  expand(self, source, outer ? token_text(source, outer->operands.first) : STR(""), &filled,
         depth + 1);
}

static void expand(Expansions *self, const Source *home, Str macro, const PartVec *parts,
                   int depth) {
  RuleContext *cx = self->cx;
  StrBuf name = {cx->arena};
  bool is_whole = true;
  VEC_EACH (const Part, part, parts) {
    is_whole &= part->parameter < 0;
    strbuf_add(&name, part->text);
  }
  if (depth > DEEPEST_FORWARDING || self->names.len == MOST_EXPANSIONS) {
    self->is_complete = false;
  } else if (is_whole) {
    VEC_PUSH(cx->arena, &self->names, strbuf_str(&name));
  } else {
    SourceVec sources = sources_with(cx, macro);
    VEC_EACH (const Source *const, source, &sources) {
      /* A file with a macro of its own by that name means its own. */
      if (*source != home && directive_on(*source, DIRECTIVE_DEFINE, macro) &&
          !str_eq((*source)->text, home->text))
        continue;
      EACH_USE (use, *source, macro) expand_use(self, *source, use, parts, depth);
    }
  }
}

static bool is_library_prefix(Str prefix) {
  size_t stem = 0;
  while (stem < prefix.len && is_lower(prefix.ptr[stem])) stem++;
  if (stem && stem < prefix.len && !is_upper(prefix.ptr[stem])) return false;
  Str head = stem ? str_slice(prefix, 0, stem) : str_cut(&prefix, '_');
  return str_in(head, "cuda cublas cufft curand cusparse cusolver cudnn nvrtc CUBLAS CUFFT CURAND "
                      "CUSPARSE CUSOLVER CUDNN");
}

/* What `prefix` must become for `name` to be ported; empty if no prefix will do. */
static Str prefix_for(RuleContext *cx, Str prefix, const Mapping *row) {
  if (!row || row->fit == FIT_OTHER_API || why_unavailable(cx, row).len) return STR("");
  Str tail = str_skip(row->cuda, prefix.len);
  return str_ends_with(row->hip, tail) ? str_slice(row->hip, 0, row->hip.len - tail.len) : STR("");
}

static void report_misfit(RuleContext *cx, Range range, Str name, const Mapping *row) {
  Str fate = !row           ? STR("is not a CUDA name")
             : row->hip.len ? str_concat(cx->arena, STR("becomes "), row->hip)
                            : STR("has no HIP equivalent");
  report(cx, SEVERITY_ERROR, range,
         "This macro builds CUDA names with ##, and no single HIP prefix fits them all: %.*s %.*s. "
         "Write the names out where the "
         "macro is used",
         STR_ARG(name), STR_ARG(fate));
}

/* What the names of one paste have in common. */
typedef struct {
  bool is_complete, has_names, any_is_cuda;
  const Str *misfit; /* the first name that the ported prefix does not give; may be NULL */
  Str ported;
  StrVec macros; /* that the ported names need */
} Verdict;

static Verdict judge(RuleContext *cx, Str prefix, const Expansions *expansions) {
  Verdict self = {expansions->is_complete, expansions->names.len > 0, .ported = STR("")};
  VEC_EACH (const Str, name, &expansions->names) {
    const Mapping *row =
        lookup_declared(cx->file, *name).len ? NULL : find_row(cx->arena, cx->options, *name);
    self.any_is_cuda |= row && !str_eq(row->hip, row->cuda);
    Str wanted = prefix_for(cx, prefix, row);
    if (self.ported.len == 0) self.ported = wanted;
    if (!self.misfit && (wanted.len == 0 || !str_eq(wanted, self.ported))) self.misfit = name;
    if (row && row_needed_macro(row, cx->options).len && !strvec_contains(&self.macros, row->macro))
      VEC_PUSH(cx->arena, &self.macros, row->macro);
  }
  return self;
}

/* Definitions of one macro that paste alike share a verdict, which `known` keeps. */
static const Verdict *verdict_on(RuleContext *cx, Map *known, const Directive *macro, Span paste) {
  const Source *source = cx->source;
  Str name = token_text(source, macro->operands.first);
  PartVec parts = {0};
  add_parts(cx, &parts, source, paste);
  StrBuf key = {cx->arena};
  strbuf_add(&key, name);
  VEC_EACH (const Part, part, &parts)
    strbuf_format(&key, " %d %.*s", part->parameter, STR_ARG(part->text));
  void **slot = map_slot(cx->arena, known, strbuf_str(&key));
  if (*slot) return *slot;

  Expansions expansions = {cx, .is_complete = true};
  expand(&expansions, source, name, &parts, 0);
  Verdict *verdict = *slot = ARENA_NEW(cx->arena, Verdict);
  *verdict = judge(cx, token_text(source, paste.first), &expansions);
  return verdict;
}

static void report_paste(RuleContext *cx, Span paste, const Verdict *verdict) {
  Range range = token_range(cx->source, paste.first);
  Str prefix = token_text(cx->source, paste.first), ported = verdict->ported;
  if (verdict->any_is_cuda && verdict->misfit) {
    report_misfit(cx, range, *verdict->misfit, find_row(cx->arena, cx->options, *verdict->misfit));
  } else if (verdict->any_is_cuda && verdict->is_complete) {
    Finding *finding =
        report(cx, SEVERITY_INFORMATION, range,
               "The names that this macro builds with ## begin with %.*s in HIP", STR_ARG(ported));
    Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Replace with "), ported));
    fix_replace(cx->arena, fix, range, ported);
    VEC_EACH (const Str, macro, &verdict->macros)
      fix_require(cx->arena, fix, REQUIRES_MACRO, *macro, range.start);
  } else if (verdict->any_is_cuda || (!verdict->has_names && is_library_prefix(prefix))) {
    report(cx, SEVERITY_WARNING, range,
           "This macro builds names that begin with %.*s, and hipls cannot find all its uses. If "
           "they are CUDA names, change the prefix by hand",
           STR_ARG(prefix));
  }
}

static bool may_begin_cuda_name(Str text) {
  static const Str STARTS[] = {STR_INIT("cu"), STR_INIT("CU"),   STR_INIT("nv"),
                               STR_INIT("NV"), STR_INIT("__nv"), STR_INIT("make_cu")};
  for (size_t i = 0; i < COUNT_OF(STARTS); i++)
    if (str_starts_with(text, STARTS[i])) return true;
  return false;
}

static void check_macro(RuleContext *cx, Map *verdicts, const Directive *macro) {
  const Source *source = cx->source;
  for (TokenId at = macro->body.first; at < macro->body.end; at++) {
    Span paste = {at, at + 1};
    while (token_kind(source, paste.end) == TOK_PASTE && paste.end + 1 < macro->body.end)
      paste.end += 2;
    at = paste.end - 1;
    if (paste.end == paste.first + 1 || !may_begin_cuda_name(token_text(source, paste.first)) ||
        is_macro_parameter(source, macro, paste.first) || is_member_access(source, paste.first))
      continue;
    report_paste(cx, paste, verdict_on(cx, verdicts, macro, paste));
  }
}

/* How the macro treats one of its parameters. */
static void find_uses(RuleContext *cx, const Declared *macro, size_t index, bool *is_pasted,
                      bool *is_plain) {
  const Source *source = macro_parsed(cx->arena, macro);
  const Directive *directive = source->directives.items;
  for (TokenId at = directive->body.first; at < directive->body.end; at++) {
    if (macro_parameter_index(source, directive, at) != (int)index) continue;
    bool pastes = (is_preceded_by(source, at, TOK_PASTE) &&
                   !is_preceded_by(source, token_before(source, at), TOK_COMMA)) ||
                  is_followed_by(source, at, TOK_PASTE);
    *is_pasted |= pastes;
    *is_plain |= !pastes && !is_preceded_by(source, at, TOK_HASH);
  }
}

/* In `COUNTER(cudaMalloc)`, the name may be no more than a part of `count_cudaMalloc`. */
static void check_argument(RuleContext *cx, const CudaName *name) {
  const Source *source = cx->source;
  if (!is_whole_argument(source, span_of(name->token))) return;
  TokenId callee = enclosing_callee(source, name->token);
  const Declared *macro = callee ? macro_named(cx->file, token_text(source, callee)) : NULL;
  if (!macro || !str_contains(macro->value, STR("##"))) return;
  Call call = call_at(cx->arena, source, callee);
  bool is_pasted = false, is_plain = false;
  for (size_t i = 0; i < call.arguments.len; i++)
    if (call.arguments.items[i].first == name->token)
      find_uses(cx, macro, i, &is_pasted, &is_plain);
  if (!is_pasted) return;
  if (!is_plain) claim(cx, name->token);
  report_name(cx, name, is_plain ? SEVERITY_WARNING : SEVERITY_HINT,
              str_format(cx->arena,
                         is_plain ? "%.*s also pastes %.*s into another name, which the rename "
                                    "changes too. Check the uses of that name"
                                  : "%.*s only pastes %.*s into another name, so it is not renamed",
                         STR_ARG(token_text(source, callee)), STR_ARG(name->row->cuda)));
}

static void check(RuleContext *cx) {
  Map verdicts = {0};
  VEC_EACH (const Directive, directive, &cx->source->directives)
    if (directive->kind == DIRECTIVE_DEFINE &&
        !parsed_file_is_off_limits(&cx->file->parsed, directive->range.start))
      check_macro(cx, &verdicts, directive);
  VEC_EACH (const CudaName, name, &cx->file->names)
    if (row_renames(name->row) && !is_claimed(cx, name->token)) check_argument(cx, name);
}

const Rule rule_pasted_name = {
    .code = "pasted-name",
    .check = check,
    .trigger_stems = "cu curand nv nccl",
};
