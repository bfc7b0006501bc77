#include "rules/calls/call_rewrites.h"

#include "base/path.h"
#include "mappings/lists/call_rewrites.h"
#include "model/spelled_const.h"
#include "model/spelled_types.h"
#include "rules/device_library/replacement_call.h"

/* Places count from 1, as in the tables. */
static Span argument_at(const CudaCall *self, size_t place) {
  assert(place >= 1 && place <= self->call.arguments.len);
  return call_argument(&self->call, place - 1);
}

static bool is_call_of(const CudaCall *self, const char *names) {
  return str_in(self->name->row->cuda, names);
}

bool is_null_pointer(const Source *source, Span expression) {
  return str_in(span_text(source, strip_parentheses(source, expression)), "0 NULL nullptr");
}

Finding *report_misfit(const CudaCall *self) {
  const Mapping *row = self->name->row;
  return report_name(self->cx, self->name, SEVERITY_ERROR,
                     str_format(self->cx->arena,
                                "%.*s takes different arguments than this call passes. %.*s",
                                STR_ARG(row->hip), STR_ARG(row->note)));
}

void fix_cast(RuleContext *cx, Fix *fix, Span argument, Str type) {
  const Source *source = cx->source;
  Span old =
      token_kind(source, argument.first) == TOK_LPAREN ? cast_target(source, argument) : (Span){0};
  if (!span_is_empty(old)) {
    fix_replace(cx->arena, fix, span_range(source, old), type);
    return;
  }
  const char *operand = span_is_operand(source, argument) ? "$0" : "($0)";
  fix_wrap(cx->arena, fix, span_range(source, argument),
           str_format(cx->arena, "(%.*s)%s", STR_ARG(type), operand));
}

static Fix *add_repair(const CudaCall *self, const char *title) {
  return add_safe_fix(self->cx, report_misfit(self), str_from(title));
}

static void add_argument(const CudaCall *self, Fix *fix, size_t place, const char *text) {
  RuleContext *cx = self->cx;
  if (place > self->call.arguments.len)
    fix_insert(cx->arena, fix, span_range(cx->source, argument_at(self, place - 1)).end,
               str_format(cx->arena, ", %s", text));
  else
    fix_insert(cx->arena, fix, span_range(cx->source, argument_at(self, place)).start,
               str_format(cx->arena, "%s, ", text));
}

static void drop_argument(const CudaCall *self, Fix *fix, size_t place) {
  claim_span(self->cx, argument_at(self, place));
  fix_delete_argument(self->cx->arena, fix, self->cx->source, &self->call.arguments, place - 1);
}

/* The row of a CUDA function whose equivalent the target has; else NULL. */
static const Mapping *available_row(RuleContext *cx, Str name) {
  const Mapping *row = find_row(cx->arena, cx->options, name);
  return row && mapping_availability(row, cx->options->rocm) == AVAILABLE ? row : NULL;
}

static void call_instead(const CudaCall *self, Fix *fix, const Mapping *callee) {
  claim(self->cx, self->name->token);
  fix_rename(self->cx, fix, &(CudaName){self->name->token, callee});
}

static bool apply_rewrite(const CudaCall *self, const CallRewritesRow *rewrite) {
  RuleContext *cx = self->cx;
  const Mapping *callee =
      rewrite->callee ? available_row(cx, str_from(rewrite->callee)) : self->name->row;
  if (!callee || (rewrite->drop && !is_null_pointer(cx->source, argument_at(self, rewrite->drop))))
    return false;
  Str title = str_format(cx->arena, "Adapt the arguments to %.*s", STR_ARG(callee->hip));
  Fix *fix = rewrite->check
                 ? add_review_fix(cx, report_misfit(self), title, str_from(rewrite->check))
                 : add_repair(self, title.ptr);
  if (rewrite->callee || rewrite->check) call_instead(self, fix, callee);
  if (rewrite->drop) drop_argument(self, fix, rewrite->drop);
  if (rewrite->add) add_argument(self, fix, rewrite->add, rewrite->text);
  if (rewrite->cast) fix_cast(cx, fix, argument_at(self, rewrite->cast), str_from(rewrite->text));
  return true;
}

/* The statement `CUctxCreateParams name = {};`, if `&name` is the variable's only use. */
static Span empty_parameters_at(RuleContext *cx, Span argument) {
  const Source *source = cx->source;
  TokenId use = addressed_name(source, argument);
  TokenId name = use ? local_declaration_of(cx->file, use) : 0;
  if (!name || source->tokens[name].link != use) return (Span){0};
  TokenId next = source->tokens[use].link;
  TokenId brace = initializer_braces(source, name);
  if (!brace || (next && local_declaration_of(cx->file, next) == name)) return (Span){0};
  Span values = span_inside(source, brace), statement = statement_around(source, name);
  bool is_empty = span_is_empty(values) || is_null_pointer(source, values);
  bool declares_no_other =
      name_after_type(source, statement.first) == name &&
      span_last(statement) == token_after(source, token_partner(source, brace));
  return is_empty && declares_no_other ? statement : (Span){0};
}

static bool repair_context_parameters(const CudaCall *self) {
  RuleContext *cx = self->cx;
  if (self->call.arguments.len != 4 || !is_call_of(self, "cuCtxCreate cuCtxCreate_v4"))
    return false;
  Span declaration = empty_parameters_at(cx, argument_at(self, 2));
  if (span_is_empty(declaration)) return false;
  Fix *fix = add_repair(self, "Remove the empty parameters");
  claim_span(cx, declaration);
  fix_delete(cx->arena, fix, cx->source->text, span_range(cx->source, declaration));
  drop_argument(self, fix, 2);
  return true;
}

static bool repair_typed_pointer(const CudaCall *self) {
  if (self->call.arguments.len != 3 || !is_call_of(self, "cudaHostGetDevicePointer") ||
      type_is(type_of(self->cx->file, argument_at(self, 1)), "void", 2))
    return false;
  fix_cast(self->cx, add_repair(self, "Cast to void **"), argument_at(self, 1), STR("void **"));
  return true;
}

static bool repair_host_allocation(const CudaCall *self) {
  if (self->call.arguments.len != 2 || !is_call_of(self, "cudaMallocHost") ||
      !str_is(path_extension(self->cx->path), "c"))
    return false;
  add_argument(self, add_repair(self, "Add the flags"), 3, "hipHostMallocDefault");
  return true;
}

/* CUDA's templates take a device variable itself. A local can only hold its address already. */
static bool repair_symbol(const CudaCall *self) {
  RuleContext *cx = self->cx;
  Str callee = self->name->row->cuda;
  if (!str_starts_with(callee, STR("cudaGraph")) || !str_ends_with(callee, STR("Symbol")))
    return false;
  size_t after = str_ends_with(callee, STR("ToSymbol")) ? 4 : 3;
  if (self->call.arguments.len <= after) return false;
  Span symbol = argument_at(self, self->call.arguments.len - after);
  Type type = type_of(cx->file, symbol);
  TokenId name = sole_identifier(cx->source, symbol);
  if (!name || local_declaration_of(cx->file, name) || !type.name.len || type_is(type, "void", 1))
    return false;
  fix_insert(cx->arena, add_repair(self, "Pass its address"), span_range(cx->source, symbol).start,
             STR("&"));
  return true;
}

static bool is_location(RuleContext *cx, Span argument) {
  TokenId first = argument.first;
  return token_kind(cx->source, first) == TOK_LBRACE ||
         str_in(token_text(cx->source, first), "cudaMemLocation CUmemLocation") ||
         type_is(type_of(cx->file, argument), "cudaMemLocation CUmemLocation hipMemLocation", 0);
}

/* Before ROCm 7.1 a location has no type for the host, and the piece takes any other for it. */
static void name_the_host(RuleContext *cx) {
  static const Str NAMES[] = {STR_INIT("cudaMemLocationTypeHost"),
                              STR_INIT("CU_MEM_LOCATION_TYPE_HOST")};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    EACH_USE (use, cx->source, NAMES[i]) {
      if (is_claimed(cx, use)) return; /* an earlier call has seen to them */
      if (!is_toolkit_use(cx, use)) continue;
      claim(cx, use);
      Finding *finding = report_text(cx, SEVERITY_ERROR, token_range(cx->source, use),
                                     STR("Before ROCm 7.1, a location cannot name the host"));
      Fix *fix = add_review_fix(cx, finding, STR("Replace with hipMemLocationTypeInvalid"),
                                STR("this means the host only to hipls_location_device"));
      fix_replace(cx->arena, fix, finding->range, STR("hipMemLocationTypeInvalid"));
    }
}

/* CUDA 13 takes a location where CUDA 12, and HIP, take a device number. */
static bool repair_location(const CudaCall *self) {
  RuleContext *cx = self->cx;
  size_t count = self->call.arguments.len;
  bool prefetches = is_call_of(self, "cudaMemPrefetchAsync cuMemPrefetchAsync");
  size_t place = prefetches ? 3 : 4;
  if (!(prefetches || is_call_of(self, "cudaMemAdvise cuMemAdvise")) || count < 4 ||
      (count != 5 && !is_location(cx, argument_at(self, place))))
    return false;
  Fix *fix = add_repair(self, "Adapt the arguments to HIP");
  const Mapping *newer =
      available_row(cx, str_concat(cx->arena, self->name->row->cuda, STR("_v2")));
  if (newer) {
    call_instead(self, fix, newer);
    return true;
  }
  Range location = span_range(cx->source, argument_at(self, place));
  fix_wrap(cx->arena, fix, location, STR("hipls_location_device($0)"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("location_device"), location.start);
  if (prefetches) drop_argument(self, fix, 4); /* the flags, which must be 0 */
  name_the_host(cx);
  return true;
}

/* Before CUDA 11, and still in C++, a data type could stand for the compute type. */
static bool repair_compute_type(const CudaCall *self) {
  RuleContext *cx = self->cx;
  if (self->call.arguments.len < 19 ||
      !is_call_of(self, "cublasGemmEx cublasGemmBatchedEx cublasGemmStridedBatchedEx"))
    return false;
  Span argument = argument_at(self, self->call.arguments.len - 1);
  Range range = span_range(cx->source, argument);
  Str text = span_text(cx->source, argument);
  if (str_in(text, "CUDA_R_16F CUDA_R_32F CUDA_R_64F CUDA_R_32I CUDA_C_32F CUDA_C_64F")) {
    Str name = str_concat(cx->arena, STR("HIPBLAS_COMPUTE_"), str_skip(text, strlen("CUDA_R_")));
    claim_span(cx, argument);
    fix_replace(cx->arena, add_repair(self, "Name the compute type"), range, name);
    return true;
  }
  if (str_starts_with(text, STR("CUBLAS_COMPUTE_")))
    return false; /* whatever old toolkits get for it */
  bool is_data_type =
      type_is(type_of(cx->file, argument), "cudaDataType cudaDataType_t cublasDataType_t", 0) ||
      macro_mentions(cx->file, text, "CUDA_R_16F CUDA_R_32F CUDA_R_64F CUDA_R_32I");
  for (TokenId at = argument.first; at < argument.end; at++)
    is_data_type |= is_preceded_by(cx->source, at, TOK_COLON) &&
                    str_starts_with(token_text(cx->source, at), STR("CUDA_R_"));
  if (!is_data_type) return false;
  Fix *fix = add_repair(self, "Convert it to a compute type");
  fix_wrap(cx->arena, fix, range, STR("hipls_compute_type($0)"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("compute_type"), range.start);
  return true;
}

/* With four arguments, only a null third one shows that the call is CUDA 13's. */
static bool repair_capture_update(const CudaCall *self) {
  if (self->call.arguments.len != 4 || !is_call_of(self, "cudaStreamUpdateCaptureDependencies") ||
      !str_in(span_text(self->cx->source, argument_at(self, 3)), "NULL nullptr"))
    return false;
  drop_argument(self, add_repair(self, "Remove the edge data"), 3);
  return true;
}

static bool repair_order(const CudaCall *self) {
  RuleContext *cx = self->cx;
  if (self->call.arguments.len != 2 ||
      !is_call_of(self, "cudaGraphKernelNodeCopyAttributes cuGraphKernelNodeCopyAttributes"))
    return false;
  Finding *finding = report_misfit(self);
  finding->severity = SEVERITY_WARNING;
  Fix *fix =
      add_review_fix(cx, finding, STR("Swap the arguments"), STR("the source now comes first"));
  call_instead(self, fix, self->name->row);
  Range kept[] = {span_range(cx->source, argument_at(self, 1)),
                  span_range(cx->source, argument_at(self, 2))};
  fix_rewrite(cx->arena, fix, (Range){kept[0].start, kept[1].end}, STR("$1, $0"), kept,
              COUNT_OF(kept));
  return true;
}

static const ReplacementCall UPDATE = {"hipls_graph_update", "graph_update"};

static bool repair_graph_update(const CudaCall *self) {
  if (self->call.arguments.len != 3 ||
      !is_call_of(
          self,
          "cudaGraphExecUpdate cudaGraphExecUpdate_v2 cuGraphExecUpdate cuGraphExecUpdate_v2"))
    return false;
  replace_call(self->cx, self->name->token, UPDATE, "takes no struct for its result in HIP");
  return true;
}

void repair_argument_types(RuleContext *cx) {
  static const Str TYPES[] = {STR_INIT("cudaGraphExecUpdateResultInfo"),
                              STR_INIT("CUgraphExecUpdateResultInfo")};
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    EACH_USE (use, cx->source, TYPES[i])
      if (parsed_file_row(&cx->file->parsed, use) && is_toolkit_use(cx, use) &&
          !is_declaration(cx->file, use))
        replace_call(cx, use, (ReplacementCall){"hipls_graph_update_info", "graph_update"},
                     "does not exist in HIP");
}

bool repair_call(const CudaCall *self) {
  if (repair_context_parameters(self) || repair_typed_pointer(self) ||
      repair_host_allocation(self) || repair_symbol(self) || repair_location(self) ||
      repair_compute_type(self) || repair_capture_update(self) || repair_order(self) ||
      repair_graph_update(self))
    return true;
  for (const CallRewritesRow *rewrite = CALL_REWRITES;
       rewrite < CALL_REWRITES + COUNT_OF(CALL_REWRITES); rewrite++)
    if (rewrite->count == self->call.arguments.len && is_call_of(self, rewrite->names))
      return apply_rewrite(self, rewrite);
  return false;
}
