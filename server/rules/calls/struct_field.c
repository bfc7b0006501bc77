#include "model/spelled_types.h"
#include "rules/rename_fix.h"

/* The type of `T name = {…}`, `T name{…}` or `T{…}`, by its opening brace. */
static Str type_before_brace(RuleContext *cx, TokenId brace) {
  const Source *source = cx->source;
  TokenId name = initialized_name(source, brace);
  if (!name) return STR("");
  Type type = type_of_name(cx->file, name);
  return type.name.len ? type.name : token_text(source, name);
}

/* A port renames the type and leaves a field that it cannot fix, so HIP's name counts too. */
static const Mapping *find_field(RuleContext *cx, const StrVec *fields, Str type, Str path) {
  VEC_EACH (const Str, field, fields) {
    Str its_path = *field, its_type = str_cut(&its_path, '.');
    if (!str_eq(its_path, path)) continue;
    const Mapping *record = find_row(cx->arena, cx->options, its_type);
    if (str_eq(its_type, type) || (record && str_eq(record->hip, type)))
      return find_row(cx->arena, cx->options, *field);
  }
  return NULL;
}

/* The row of `object.field`, of `object.inner.field` or of the designator `.field`. */
static const Mapping *field_row(RuleContext *cx, const StrVec *fields, TokenId field) {
  enum { DEEPEST = 3 };
  const Source *source = cx->source;
  Str path = token_text(source, field);
  TokenId member = field;
  for (int depth = 0; depth < DEEPEST && member && is_member_access(source, member); depth++) {
    TokenId brace = designator_braces(source, member);
    Span object = object_of(source, member);
    Str type = brace ? type_before_brace(cx, brace) : type_of(cx->file, object).name;
    if (type.len) return find_field(cx, fields, type, path);
    member = span_last(object);
    path = str_format(cx->arena, "%.*s.%.*s", STR_ARG(token_text(source, member)), STR_ARG(path));
  }
  return NULL;
}

static void check_field(RuleContext *cx, TokenId field, const Mapping *row) {
  Str name = token_text(cx->source, field), rest = row->cuda, type = str_cut(&rest, '.');
  Availability availability = mapping_availability(row, cx->options->rocm);
  bool is_missing = availability != AVAILABLE && availability != AVAILABILITY_UNCONFIRMED;
  if (!is_missing && (str_eq(row->hip, name) || str_eq(row->hip, rest))) return;
  Range range = token_range(cx->source, field);
  Finding *finding;
  if (is_missing) {
    Str why = row->hip.len ? why_unavailable(cx, row) : row->note;
    finding =
        report(cx, SEVERITY_ERROR, range, "The HIP equivalent of %.*s has no field %.*s. %.*s",
               STR_ARG(type), STR_ARG(name), STR_ARG(why));
  } else {
    bool has_namesake = row->fit == FIT_BEHAVIOUR; /* which compiles, and means something else */
    finding = report(cx, has_namesake ? SEVERITY_WARNING : SEVERITY_ERROR, range,
                     "The field %.*s is %.*s in HIP%s%.*s", STR_ARG(name), STR_ARG(row->hip),
                     row->note.len ? ". " : "", STR_ARG(row->note));
    fix_replace(cx->arena, add_safe_fix(cx, finding, rename_title(cx, row)), range, row->hip);
  }
  finding->subject = row->cuda;
}

/* From "struct { a, b }". */
static StrVec fields_of(Arena *arena, Str signature) {
  StrVec fields = {0};
  str_cut(&signature, '{');
  for (Str rest = str_cut(&signature, '}'); rest.len;)
    VEC_PUSH(arena, &fields, str_trim(str_cut(&rest, ',')));
  return fields;
}

/* Only where both have the same fields, and a value cannot spill into the next one. */
static void add_reordering(RuleContext *cx, Finding *finding, const Mapping *row,
                           const SpanVec *values) {
  enum { MOST_VALUES = 10 };
  StrVec ours = fields_of(cx->arena, row->cuda_signature),
         theirs = fields_of(cx->arena, row->hip_signature);
  if (ours.len != theirs.len || values->len != ours.len || values->len > MOST_VALUES) return;
  StrBuf pattern = {cx->arena};
  VEC_EACH (const Str, field, &theirs) {
    size_t index = 0;
    while (index < ours.len && !str_eq(ours.items[index], *field)) index++;
    if (index == ours.len) return;
    strbuf_format(&pattern, "%s$%zu", pattern.len ? ", " : "", index);
  }
  Range kept[MOST_VALUES];
  for (size_t i = 0; i < values->len; i++) kept[i] = span_range(cx->source, values->items[i]);
  Range all = span_range(cx->source, (Span){values->items->first, VEC_LAST(values)->end});
  fix_rewrite(cx->arena, add_safe_fix(cx, finding, STR("Put the values in HIP's order")), all,
              strbuf_str(&pattern), kept, values->len);
}

static bool is_zero(const Source *source, Span value) {
  return str_in(span_text(source, value), "0 0u NULL nullptr false {} {0}");
}

static void check_braces(RuleContext *cx, const CudaName *type, size_t agreeing) {
  const Source *source = cx->source;
  TokenId brace = braces_of_type(source, type->token);
  bool has_designators = is_followed_by(source, brace, TOK_DOT);
  if (!brace || has_designators || is_declaration(cx->file, type->token)) return;
  SpanVec values = split_at_commas(cx->arena, source, span_inside(source, brace));
  if (values.len && span_is_empty(*VEC_LAST(&values))) values.len--;
  size_t telling = values.len;
  while (telling && is_zero(source, values.items[telling - 1])) telling--;
  if (telling <= agreeing) return;
  const Mapping *row = type->row;
  Finding *finding =
      report(cx, SEVERITY_WARNING, token_range(source, brace),
             "These values land in other fields of %.*s, which is %.*s. Set the fields by name",
             STR_ARG(row->hip), STR_ARG(row->hip_signature));
  finding->subject = row->cuda;
  add_reordering(cx, finding, row, &values);
  /* With HIP's name before them, nothing would show that the values are in CUDA's order. */
  claim(cx, type->token);
  if (finding->fixes.len) fix_rename(cx, finding->fixes.items[0], type);
}

static bool is_in_file(const void *source, Str name) { return source_first_use(source, name) != 0; }

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  StrVec fields = mapping_fields(cx->arena, cx->options->mappings, is_in_file, source);
  Map seen = {0};
  VEC_EACH (const Str, field, &fields) {
    Str name = str_skip(*field, str_find_last_char(*field, '.') + 1);
    if (!map_add(cx->arena, &seen, name)) continue;
    EACH_USE (use, source, name) {
      const Mapping *row = is_member_access(source, use) && !is_claimed(cx, use)
                               ? field_row(cx, &fields, use)
                               : NULL;
      if (row) check_field(cx, use, row);
    }
  }
  VEC_EACH (const CudaName, name, &cx->file->names) {
    Mismatch layout;
    if (name->row->kind == MAPPING_TYPE && !is_claimed(cx, name->token) &&
        mapping_has_mismatch(name->row, cx->options->rocm, MISMATCH_LAYOUT, &layout) &&
        !why_unavailable(cx, name->row).len)
      check_braces(cx, name, layout.count);
  }
}

const Rule rule_struct_field = {
    .code = "struct-field",
    .check = check,
};
