/* Arguments of cuBLAS and cuSOLVER that compile with AMD's libraries, which then refuse them. */
#include "rules/flow/toolkit_uses.h"

static const FlowWatch GEMMS = {
    "library-argument",
    "cublasGemmEx hipblasGemmEx cublasGemmBatchedEx hipblasGemmBatchedEx cublasSgemmEx "
    "cublasGemmStridedBatchedEx hipblasGemmStridedBatchedEx",
    REACH_HEADERS};

static Finding *check_gemm(FlowSpan name) {
  enum { A_TYPE = 8, C_TYPE = 15, C_TYPE_AFTER_STRIDES = 17 };
  FlowCall call = flow_call(name);
  bool has_strides = str_contains(flow_toolkit_name(name), STR("Strided"));
  FlowSpan result = flow_argument(&call, has_strides ? C_TYPE_AFTER_STRIDES : C_TYPE);
  if (!str_in(flow_toolkit_value(flow_argument(&call, A_TYPE)), "HIP_R_8I HIP_C_8I") ||
      !str_in(flow_toolkit_value(result), "HIP_R_32F HIP_C_32F"))
    return NULL;
  return flow_report(result, "rocBLAS cannot multiply 8-bit integers into floats, and returns an "
                             "error. Multiply into 32-bit integers, and convert those");
}

/* A project may also use the order as a flag of its own, and swap the operands itself. */
static bool project_sets_order(RuleContext *cx) {
  static const Str ATTRIBUTES[] = {STR_INIT("CUBLASLT_MATRIX_LAYOUT_ORDER"),
                                   STR_INIT("HIPBLASLT_MATRIX_LAYOUT_ORDER")};
  const Index *index = cx->file->index;
  for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++)
    if (source_first_use(cx->source, ATTRIBUTES[i])) return true;
  for (size_t i = 0; index && i < COUNT_OF(ATTRIBUTES); i++)
    if (index->files_with(index->self, cx->arena, ATTRIBUTES[i], cx->path).len) return true;
  return !index;
}

/* The transform of matrices does honour the order, so a file that only transforms is right. */
static void check_row_order(RuleContext *cx) {
  static const Str ORDERS[] = {STR_INIT("CUBLASLT_ORDER_ROW"), STR_INIT("HIPBLASLT_ORDER_ROW")};
  const Source *source = cx->source;
  if ((!source_first_use(source, ORDERS[0]) && !source_first_use(source, ORDERS[1])) ||
      !project_sets_order(cx))
    return;
  for (size_t i = 0; i < COUNT_OF(ORDERS); i++)
    EACH_USE (use, source, ORDERS[i]) {
      bool transforms = source_first_use(source, STR("cublasLtMatrixTransform")) ||
                        source_first_use(source, STR("hipblasLtMatrixTransform"));
      bool multiplies = source_first_use(source, STR("cublasLtMatmul")) ||
                        source_first_use(source, STR("hipblasLtMatmul"));
      if ((multiplies || !transforms) && !follows_word(source, use, "case == != define") &&
          !is_own_name(cx->file, use))
        report(cx, SEVERITY_WARNING, token_range(source, use),
               "hipBLASLt's matrix product does not honour a row-major layout. Describe each "
               "matrix as its column-major transpose, and swap the operands");
    }
}

/* The index of the parameter of that name in a signature; SIZE_MAX if there is none. */
static size_t parameter_index(Str signature, const char *name) {
  str_cut(&signature, '(');
  signature = str_cut(&signature, ')');
  for (size_t index = 0; signature.len; index++) {
    Str parameter = str_cut(&signature, ',');
    if (str_is(str_skip(parameter, str_find_last_char(parameter, ' ') + 1), name)) return index;
  }
  return SIZE_MAX;
}

static void check_size_query(RuleContext *cx, TokenId use, Str signature) {
  FlowSpan name = flow_start(cx, use, REACH_HEADERS);
  FlowCall call = flow_call(name);
  size_t m = parameter_index(signature, "m");
  FlowSpan rows = flow_argument(&call, m == SIZE_MAX ? parameter_index(signature, "n") : m);
  FlowSpan leading = flow_argument(&call, parameter_index(signature, "lda"));
  Value count = flow_number(rows), given = flow_number(leading);
  /* Which side a matrix is on decides how many rows it has. */
  if (parameter_index(signature, "side") != SIZE_MAX || !rows.file || !given.is_known ||
      (count.is_known ? given.number >= count.number : given.number > 1))
    return;
  Finding *finding = flow_report(leading, "This leading dimension is less than the number of rows. "
                                          "cuSOLVER ignores that in a size query, but hipSOLVER "
                                          "returns an error. Pass the real one");
  TokenId only = rows.span.end == rows.span.first + 1 ? rows.span.first : 0;
  if (finding && only)
    fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Pass the number of rows")),
                finding->range, token_text(cx->source, only));
}

static Str signature_of(RuleContext *cx, Str name) {
  if (!str_starts_with(name, STR("cusolverDn")) && !str_starts_with(name, STR("hipsolverDn")))
    return STR("");
  Str cuda = str_concat(cx->arena, STR("cu"), str_skip(name, str_find(name, STR("solver"))));
  const Mapping *row = find_row(cx->arena, cx->options, cuda);
  return row ? row->cuda_signature : STR("");
}

static void check_size_queries(RuleContext *cx) {
  VEC_EACH (const Symbol, symbol, &cx->source->symbols) {
    if (!str_ends_with(symbol->name, STR("_bufferSize"))) continue;
    Str signature = signature_of(cx, symbol->name);
    for (TokenId use = symbol->first_use; signature.len && use; use = cx->source->tokens[use].link)
      if (!is_own_name(cx->file, use)) check_size_query(cx, use, signature);
  }
}

static void check(RuleContext *cx) {
  flow_watch_check(cx, &GEMMS, check_gemm);
  check_row_order(cx);
  check_size_queries(cx);
}

static void record(SummaryWriter *writer) { flow_watch_record(writer, &GEMMS); }

const Rule rule_library_argument = {
    .code = "library-argument",
    .check = check,
    .add_to_summary = record,
};
