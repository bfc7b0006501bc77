/* The function that a call or an operator resolves to, and the type of its result. */
#include "base/strbuf.h"
#include "compiler/meaning/arithmetic.h"
#include "compiler/meaning/rivals.h"
#include "edits/fix_builder.h"
#include "syntax/match.h"

static char result_of(const Fact *call) {
  return (char)(call->form.len ? call->form.ptr[0] : NOT_ARITHMETIC);
}

static bool loses_argument(const Fact *call, size_t index) {
  return index < call->arguments.len && index + 1 < call->form.len &&
         is_lossy(call->arguments.ptr[index], call->form.ptr[index + 1]);
}

/* Whether a function of that form would take each argument as it is, or as HIP's does at no loss.
 */
static bool takes_arguments(Str form, const Fact *call) {
  if (form.len != call->form.len || call->arguments.len + 1 != form.len) return false;
  for (size_t i = 0; i < call->arguments.len; i++) {
    char argument = call->arguments.ptr[i], parameter = form.ptr[i + 1];
    if (argument != parameter && argument != FITTING_CONSTANT &&
        (parameter != call->form.ptr[i + 1] || loses_argument(call, i)))
      return false;
  }
  return true;
}

/* The form that the tables give the call in CUDA; empty if they do not tell. */
static Str listed_form(const Fact *call) {
  Str found = STR("");
  for (Str forms = call->own.id ? STR("") : cuda_forms_of(call->name); forms.len;) {
    Str form = str_cut(&forms, ' ');
    if (str_eq(str_skip(form, 1), str_skip(call->form, 1)) && takes_arguments(form, call))
      return form;
    if (!found.len && takes_arguments(form, call)) found = form;
  }
  return found;
}

/* The result that all of CUDA's overloads have; else 0. */
static char sole_result(Str name) {
  char result = 0;
  for (Str forms = cuda_forms_of(name); forms.len;) {
    char next = str_cut(&forms, ' ').ptr[0];
    if (result && next != result) return 0;
    result = next;
  }
  return result;
}

/* CUDA has no operators for its vectors, so there the call went to one of the project's. */
static bool is_vector_operator(const Fact *call) {
  if (call->own.id || !str_starts_with(call->name, STR("operator"))) return false;
  for (Str vectors = call->text; vectors.len;)
    if (!str_is(str_cut(&vectors, ' '), NO_VECTOR)) return true;
  return false;
}

static bool lies_in(SourceToken inner, SourceToken callee) {
  TokenId open = call_open(callee.source, callee.id);
  return open && inner.file == callee.file && span_has(span_inside(callee.source, open), inner.id);
}

/* The first call among its arguments that the tables give another type in CUDA; else NULL. */
static const Fact *changed_argument(const Comparer *self, const Fact *call) {
  for (const Fact *inner = call + 1;
       inner <= VEC_LAST(&self->hip->all) &&
       (lies_in(inner->at, call->at) || lies_in(inner->spelled, call->spelled));
       inner++) {
    char result = sole_result(inner->name);
    if (inner->kind == FACT_CALL && result && result != result_of(inner)) return inner;
  }
  return NULL;
}

static bool cuts_fraction(const Fact *call) {
  for (size_t i = 0; i < call->arguments.len; i++)
    if (loses_argument(call, i) && is_floating(call->arguments.ptr[i]) &&
        !is_floating(call->form.ptr[i + 1]))
      return true;
  return false;
}

/* The tables were made by comparing all functions at file scope whose names they have. */
static bool is_in_tables(const Fact *call) {
  return cuda_forms_of(call->name).len ||
         (!is_member_access(call->spelled.source, call->spelled.id) &&
          !qualifier_of(call->spelled.source, call->spelled.id) &&
          mapping_find(NULL, call->name, &(Mapping){0}));
}

bool calls_need_cuda(const Comparer *self) {
  Map functions = own_functions(self);
  VEC_EACH (const Fact, call, &self->hip->all) {
    if (call->kind != FACT_CALL || call->is_added) continue;
    Rivals rivals = rivals_of(self, &functions, call);
    if (call->own.id ? rivals.count > 1 && changed_argument(self, call)
                     : rivals.count && !(rivals.sure.id && is_vector_operator(call)))
      return true;
    if (!call->own.id && call->observed && !is_in_tables(call)) return true;
    if (cuda_forms_of(call->name).len && cuts_fraction(call) && !listed_form(call).len) return true;
  }
  return false;
}

static Finding *report_call(const Comparer *self, const Fact *call, const char *code, Str message) {
  return comparer_finding(self, code, token_range(call->spelled.source, call->spelled.id), message);
}

/* No line number, as the message outlasts the edits of a port. */
static Str describe_own(const Comparer *self, SourceToken name) {
  const Function *function = source_function_of(name.source, name.id);
  StrBuf head = {self->arena};
  Span span = function && function->name <= name.id && name.id < function->parameters
                  ? (Span){function->name, token_skip(name.source, function->parameters)}
                  : span_of(name.id);
  for (TokenId id = span.first; id < span.end; id++) {
    bool is_apart =
        id > span.first && name.source->tokens[id - 1].end < name.source->tokens[id].start;
    strbuf_format(&head, "%s%.*s", is_apart ? " " : "", STR_ARG(token_text(name.source, id)));
  }
  return str_format(self->arena, "`%s` of %.*s", strbuf_str(&head).ptr,
                    STR_ARG(unit_files_show_path(self->unit, name.file->path)));
}

static bool is_same_function(const Fact *hip, const Fact *cuda) {
  return hip->own.file == cuda->own.file && source_function_of(hip->own.source, hip->own.id) ==
                                                source_function_of(cuda->own.source, cuda->own.id);
}

static void offer_cast(const Comparer *self, Finding *finding, const Fact *call, char type) {
  const Source *source = call->spelled.source;
  TokenId name = call->spelled.id;
  /* Else a macro has made the name, and may hold more than the call. */
  if (!str_eq(token_text(source, name), call->name) || !token_is_identifier(source, name)) return;
  bool suits_every_use = sole_result(call->name) == type || !fact_is_generic(self, call);
  Fix *fix =
      offer_fix(self->arena, finding, suits_every_use ? FIX_SAFE : FIX_REVIEW,
                str_format(self->arena, "Cast %s to %s", call->name.ptr, arithmetic_name(type)));
  if (!suits_every_use)
    fix->check = STR("check that the cast suits every use of this template or macro");
  fix_insert(self->arena, fix, source->tokens[postfix_start(source, name + 1)].start,
             str_format(self->arena, "(%s)", arithmetic_name(type)));
}

static void report_owner(const Comparer *self, const Fact *hip, SourceToken meant) {
  Str now = hip->own.id ? describe_own(self, hip->own)
                        : str_format(self->arena, "HIP's own %s", hip->name.ptr);
  Finding *finding = report_call(
      self, hip, "changed-overload",
      str_format(
          self->arena,
          "In CUDA this calls %s, but in HIP it calls %s. Rename the function that is meant, "
          "or cast the arguments to its parameters",
          describe_own(self, meant).ptr, now.ptr));
  const Fact *cause = hip->own.id ? changed_argument(self, hip) : NULL;
  if (cause && cause->spelled.file == hip->spelled.file)
    offer_cast(self, finding, cause, sole_result(cause->name));
  comparer_add(self, hip->spelled.file, finding, hip->via);
}

static void compare_owners(const Comparer *self, const Fact *hip, const Fact *cuda) {
  bool is_same = hip->own.id && (is_same_function(hip, cuda) || str_eq(hip->form, cuda->form));
  if (!is_same && stays_in_port(self, cuda->own.file, cuda->own.id))
    report_owner(self, hip, cuda->own);
}

/* False if HIP passes each argument as well as CUDA does. */
static bool compare_parameters(const Comparer *self, const Fact *hip, Str cuda_form) {
  for (size_t i = 0; i < hip->arguments.len && i + 1 < cuda_form.len; i++) {
    char argument = hip->arguments.ptr[i];
    if (!loses_argument(hip, i) || !arithmetic_size(cuda_form.ptr[i + 1]) ||
        is_lossy(argument, cuda_form.ptr[i + 1]))
      continue;
    Str message = str_format(
        self->arena,
        "HIP's %s converts argument %zu from %s to %s here, whereas CUDA's takes it as %s. Call a "
        "function that is made for that type",
        hip->name.ptr, i + 1, arithmetic_name(argument), arithmetic_name(hip->form.ptr[i + 1]),
        arithmetic_name(cuda_form.ptr[i + 1]));
    comparer_add(self, hip->spelled.file, report_call(self, hip, "changed-overload", message),
                 hip->via);
    return true;
  }
  return false;
}

static void report_result(const Comparer *self, const Fact *hip, char cuda, const char *effect) {
  Finding *finding =
      report_call(self, hip, "changed-type",
                  str_format(self->arena, "%s is %s in CUDA and %s in HIP, so %s. Cast it to %s",
                             hip->name.ptr, arithmetic_name(cuda), arithmetic_name(result_of(hip)),
                             effect, arithmetic_name(cuda)));
  offer_cast(self, finding, hip, cuda);
  comparer_add(self, hip->spelled.file, finding, hip->via);
}

static void compare_results(const Comparer *self, const Fact *hip, const Fact *cuda, char result) {
  char ours = result_of(hip);
  if (!hip->observed || !arithmetic_size(result) || is_floating(result) || is_floating(ours) ||
      is_upper(result) == is_upper(ours))
    return;
  /* Without the original, only a type of the same size is sure to carry its sign that far. */
  if (cuda ? cuda->observed && is_upper(cuda->observed) != is_upper(hip->observed)
           : arithmetic_size(result) == arithmetic_size(ours))
    report_result(self, hip, result, "a difference below 0 has another value");
}

void compare_calls(const Comparer *self) {
  Map functions = own_functions(self);
  VEC_EACH (const Fact, hip, &self->hip->all) {
    if (hip->kind != FACT_CALL || hip->is_added) continue;
    const Fact *cuda = self->cuda ? facts_counterpart(self->hip, hip, self->cuda) : NULL;
    if (cuda && cuda->own.id) compare_owners(self, hip, cuda);
    SourceToken meant =
        !cuda && is_vector_operator(hip) ? rivals_of(self, &functions, hip).sure : (SourceToken){0};
    if (meant.id) report_owner(self, hip, meant);
    if (hip->own.id || (cuda && cuda->own.id)) continue;
    /* Clang's CUDA mode lacks some of nvcc's overloads for the host, so the tables come first. */
    Str form = self->unit->dialect == DIALECT_GPU ? listed_form(hip) : STR("");
    if (form.len) cuda = NULL;
    if (cuda) form = cuda->form;
    if (compare_parameters(self, hip, form)) continue;
    compare_results(self, hip, cuda, (char)(form.len ? form.ptr[0] : sole_result(hip->name)));
  }
}
