#include "rules/corrections.h"

#include "mappings/lists/corrections.h"
#include "model/spelled_types.h"
#include "rules/rename_fix.h"

#define ANY_MODE STR("_r?")

static bool has_right_type(RuleContext *cx, const CorrectionsRow *row, TokenId use) {
  if (!row->unless) return false;
  Call call = call_at(cx->arena, cx->source, use);
  return type_is(type_of(cx->file, call_argument(&call, 0)), row->unless, 0);
}

/* Two enumerators cannot become one where the code tells them apart. */
static bool is_told_apart(const Source *source, Str name) {
  EACH_USE (use, source, name) {
    TokenId first = qualified_start(source, use);
    if (is_case_label(source, first - 1) || follows_word(source, first, "== !=") ||
        is_followed_by(source, use, TOK_EQ) || token_is(source, use + 1, "!="))
      return true;
  }
  return false;
}

static bool holds(RuleContext *cx, const CorrectionsRow *row, TokenId use) {
  const Source *source = cx->source;
  const Directive *directive = source_directive_of(source, use);
  Str where = str_from(row->where);
  if ((directive && !span_has(directive->body, use)) || !is_toolkit_use(cx, use) ||
      is_declaration(cx->file, use) ||
      mapping_is_exempt(cx->options->mappings, token_text(source, use)) ||
      (row->before && !targets_before(cx->file, (Version)row->before)) ||
      has_right_type(cx, row, use))
    return false;
  if (!where.len || str_is(where, "value")) return true;
  return str_is(where, "device") == runs_only_on_device(flags_around(cx->file, use));
}

static void correct(RuleContext *cx, const CorrectionsRow *row, TokenId use) {
  const Source *source = cx->source;
  Str name = token_text(source, use), replacement = str_from(row->replacement);
  if (row->modes)
    replacement = str_replace_all(cx->arena, replacement, ANY_MODE, str_skip(name, name.len - 3));
  bool is_call = str_contains(replacement, STR("$0"));
  const Mapping *other = is_call ? NULL : find_row(cx->arena, cx->options, replacement);
  if (other) replacement = other->hip;
  const Mapping *own = parsed_file_row(&cx->file->parsed, use);
  Str shown = is_call ? str_replace_all(cx->arena, replacement, STR("$0"), STR("…")) : replacement;
  Range range = token_range(source, use);
  Finding *finding =
      report(cx, row->rare ? SEVERITY_INFORMATION : SEVERITY_WARNING, range,
             "On AMD, %.*s %s. Use %.*s%s", STR_ARG(own && own->hip.len ? own->hip : name),
             row->difference, STR_ARG(shown), row->support ? ", which the fix adds" : "");
  finding->subject = name;
  Call call = call_at(cx->arena, source, use);
  if (is_call && !call.open) {
    finding->severity = SEVERITY_WARNING;
    claim(cx, use);
    return;
  }
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), shown));
  if (is_call) {
    Range arguments = span_range(source, span_inside(source, call.open));
    Range whole = span_range(source, call_span(source, &call));
    if (is_preceded_by(source, use, TOK_SCOPE)) whole.start = source->tokens[use - 1].start;
    fix_rewrite(cx->arena, fix, whole, replacement, &arguments, 1);
  } else {
    fix_replace(cx->arena, fix, range, replacement);
  }
  if (row->support)
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(row->support), range.start);
  claim(cx, use);
}

static void check_name(RuleContext *cx, const CorrectionsRow *row, Str name) {
  if (!source_first_use(cx->source, name) ||
      (str_is(str_from(row->where), "value") && is_told_apart(cx->source, name)))
    return;
  EACH_USE (use, cx->source, name)
    if (holds(cx, row, use)) correct(cx, row, use);
}

static void check_row(RuleContext *cx, const CorrectionsRow *row) {
  for (Str names = str_from(row->names); names.len;) {
    Str name = str_cut(&names, ' ');
    if (!row->modes) check_name(cx, row, name);
    for (Str modes = str_from(row->modes); modes.len;)
      check_name(cx, row,
                 str_concat(cx->arena, str_slice(name, 0, name.len - 1), str_cut(&modes, ' ')));
  }
}

void check_corrections(RuleContext *cx) {
  for (size_t i = 0; i < COUNT_OF(CORRECTIONS); i++)
    if (str_is(CORRECTIONS[i].rule, cx->rule->code)) check_row(cx, &CORRECTIONS[i]);
}

bool is_known_to_be_right(RuleContext *cx, TokenId use) {
  for (size_t i = 0; i < COUNT_OF(CORRECTIONS); i++)
    if (CORRECTIONS[i].unless && str_in(token_text(cx->source, use), CORRECTIONS[i].names))
      return has_right_type(cx, &CORRECTIONS[i], use);
  return false;
}
