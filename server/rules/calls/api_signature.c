#include "base/path.h"
#include "model/spelled_const.h"
#include "rules/calls/call_rewrites.h"

/* The parameters of a declaration in the tables, each with its name. */
static StrVec parameters_of(Arena *arena, Str signature) {
  StrVec parameters = {0};
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < signature.len; at++) {
    char c = signature.ptr[at];
    depth += (c == '(') - (c == ')');
    if (((c == ',' && depth == 1) || (c == ')' && depth == 0)) && at > start)
      VEC_PUSH(arena, &parameters, str_trim(str_slice(signature, start, at)));
    if (depth == 1 && (c == '(' || c == ',')) start = at + 1;
  }
  return parameters;
}

/* "float *const A[]" gives "float *const *". */
static Str pointer_type_of(Arena *arena, Str parameter) {
  bool is_array = str_ends_with(parameter, STR("[]"));
  size_t end = parameter.len - (is_array ? 2 : 0);
  while (end && is_word_char(parameter.ptr[end - 1])) end--;
  return str_concat(arena, str_slice(parameter, 0, end), is_array ? STR("*") : STR(""));
}

static void check_const(const CudaCall *self, size_t place) {
  RuleContext *cx = self->cx;
  const Mapping *row = self->name->row;
  StrVec parameters = parameters_of(cx->arena, row->hip_signature);
  if (!parameters.items || place > parameters.len) return;
  Span argument = self->call.arguments.items[place - 1];
  Str type = pointer_type_of(cx->arena, parameters.items[place - 1]);
  if (constness_converts(constness_of(cx->file, argument), constness_of_text(type))) return;
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(cx->source, argument),
                            "%.*s takes %s here, where CUDA has const in other places",
                            STR_ARG(row->hip), type.ptr);
  finding->subject = row->cuda;
  Span old = token_kind(cx->source, argument.first) == TOK_LPAREN
                 ? cast_target(cx->source, argument)
                 : (Span){0};
  claim_span(cx, old);
  fix_cast(cx, add_safe_fix(cx, finding, str_concat(cx->arena, STR("Cast to "), type)), argument,
           type);
}

/* The name stays CUDA's, so that the finding is still there after a port. */
static void hold_back(const CudaCall *self, Finding *finding, bool in_bulk) {
  RuleContext *cx = self->cx;
  claim(cx, self->name->token);
  if (!rename_changes(cx, self->name)) return;
  Fix *fix = add_review_fix(cx, finding, rename_title(cx, self->name->row),
                            STR("the arguments differ: compare the declarations"));
  fix_rename(cx, fix, self->name);
  fix->bulk = in_bulk;
}

static bool breaks_call(const CudaCall *self, const Mismatch *mismatch) {
  const Source *source = self->cx->source;
  const Call *call = &self->call;
  switch (mismatch->kind) {
  case MISMATCH_COUNT:
  case MISMATCH_ORDER: return mismatch->count == call->arguments.len;
  case MISMATCH_TYPE:
    return mismatch->count == call->arguments.len &&
           !is_null_pointer(source, call->arguments.items[mismatch->place - 1]);
  case MISMATCH_RESULT: return statement_around(source, call->name).first != call->name;
  default: return false;
  }
}

/* One argument that a macro or a pack makes several of would be miscounted. */
static bool can_count_arguments(const CudaCall *self) {
  const Source *source = self->cx->source;
  VEC_EACH (const Span, argument, &self->call.arguments) {
    TokenId last = span_last(*argument), name = sole_identifier(source, *argument);
    if (!last || str_in(token_text(source, last), "... __VA_ARGS__")) return false;
    const Declared *macro = name ? macro_named(self->cx->file, token_text(source, name)) : NULL;
    if (macro && str_find_char(macro->value, ',') < str_find_char(macro->value, '(')) return false;
  }
  return true;
}

static void check_call(const CudaCall *self) {
  RuleContext *cx = self->cx;
  const Mapping *row = self->name->row;
  if (!row->mismatch.len) { /* a roc* form or a project's own row, which does not say how */
    Str message = str_format(cx->arena, "%.*s takes other arguments. %.*s", STR_ARG(row->hip),
                             STR_ARG(row->note));
    hold_back(self, report_name(cx, self->name, SEVERITY_WARNING, message), true);
    return;
  }
  if (!can_count_arguments(self)) return;
  bool is_reported = repair_call(self);
  Mismatch mismatch;
  for (Str rest = row->mismatch; mapping_next_mismatch(&rest, cx->options->rocm, &mismatch);) {
    if (mismatch.kind == MISMATCH_CONST && mismatch.count == self->call.arguments.len) {
      check_const(self, mismatch.place);
    } else if (!is_reported && breaks_call(self, &mismatch)) {
      hold_back(self, report_misfit(self), false);
      is_reported = true;
    }
  }
}

/* cublas.h has the names of cublas_v2.h, but takes no handle and returns some results. */
static bool lacks_handle(const CudaCall *self) {
  enum { FEWEST_ARGUMENTS = 3 };
  const Mapping *row = self->name->row;
  size_t given = self->call.arguments.len;
  if (given < FEWEST_ARGUMENTS || !str_contains(row->cuda_signature, STR("(cublasHandle_t ")))
    return false;
  size_t wanted = parameters_of(self->cx->arena, row->cuda_signature).len;
  bool has_letter = token_kind(self->cx->source, self->call.arguments.items->first) == TOK_CHAR;
  return given < wanted && (has_letter || wanted - given <= 2) && can_count_arguments(self);
}

/* The support code is a template, so it cannot serve C. trmm has two more parameters. */
static bool adapt_legacy_call(const CudaCall *self, Finding *finding) {
  RuleContext *cx = self->cx;
  StrVec parameters = parameters_of(cx->arena, self->name->row->cuda_signature);
  if (!parameters.items) return false;
  size_t added = parameters.len - self->call.arguments.len;
  bool returns = added == 2 && str_ends_with(*VEC_LAST(&parameters), STR("result"));
  if ((added != 1 && !returns) || str_is(path_extension(cx->path), "c")) return false;
  claim(cx, self->name->token);
  Range range = token_range(cx->source, self->name->token);
  Fix *fix = add_safe_fix(cx, finding, STR("Call it through an adapter"));
  fix_insert(cx->arena, fix, range.start,
             returns ? STR("hipls_blas_result(") : STR("hipls_blas_call("));
  fix_rename(cx, fix, self->name);
  fix_insert(cx->arena, fix, range.end, STR(")"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("legacy_blas"), range.start);
  return true;
}

static void check(RuleContext *cx) {
  repair_argument_types(cx);
  VEC_EACH (const CudaName, name, &cx->file->names) {
    const Mapping *row = name->row;
    bool may_differ = row->fit == FIT_SIGNATURE || (row->mismatch.len && row->fit != FIT_OTHER_API);
    bool is_blas = str_starts_with(row->cuda, STR("cublas"));
    if (row->kind != MAPPING_FUNCTION || !(may_differ || is_blas) || is_claimed(cx, name->token) ||
        mapping_availability(row, cx->options->rocm) != AVAILABLE ||
        is_declaration(cx->file, name->token))
      continue;
    CudaCall call = {cx, name, call_at(cx->arena, cx->source, name->token)};
    if (!call.call.open) continue;
    if (is_blas && lacks_handle(&call)) {
      Str message =
          str_format(cx->arena,
                     "This is a call of cublas.h, which has no handles. Pass a handle, enumerators "
                     "for letters, and scalars and results by address: %.*s",
                     STR_ARG(row->hip_signature));
      Finding *finding = report_name(cx, name, SEVERITY_ERROR, message);
      if (!adapt_legacy_call(&call, finding)) hold_back(&call, finding, false);
    } else if (may_differ) {
      check_call(&call);
    }
  }
}

const Rule rule_api_signature = {
    .code = "api-signature",
    .check = check,
};
