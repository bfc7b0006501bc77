/* The manual, offline: the rules' pages and the tables' rows. */
#include "engine/registry.h"
#include "lsp/features/actions.h"
#include "lsp/features/describe_mapping.h"
#include "lsp/features/handlers.h"
#include "report/keywords.h"

enum { MOST_SUGGESTIONS = 5 };

static Severity gravity(const Finding *finding) {
  return finding->severity == SEVERITY_OFF ? SEVERITY_HINT : finding->severity;
}

static const Rule *rule_at_cursor(LspCall *call) {
  Document *document = call_document(call);
  uint32_t offset;
  if (!document || !call_position(call, document, &offset)) return NULL;
  FindingVec near =
      findings_near(call->arena, document_analysis(document), (Range){offset, offset});
  const Finding *gravest = NULL;
  VEC_EACH (Finding *const, finding, &near)
    if (!gravest || gravity(*finding) < gravity(gravest)) gravest = *finding;
  return gravest ? gravest->rule : NULL;
}

static const Rule *rule_by_code(LspCall *call, Str code) {
  const Rule *rule = rule_find(code);
  Str nearest = rule ? STR("") : rule_nearest_code(code);
  if (nearest.len)
    call_fail(call, ERROR_REQUEST_FAILED, "there is no rule \"%s\"; did you mean \"%.*s\"?",
              code.ptr, STR_ARG(nearest));
  else if (!rule)
    call_fail(call, ERROR_REQUEST_FAILED, "there is no rule \"%s\"", code.ptr);
  return rule;
}

void on_explain(LspCall *call) {
  Str code = json_str(json_at(call->params, "code"));
  const Rule *rule = code.len ? rule_by_code(call, code) : rule_at_cursor(call);
  if (!rule) return;
  begin_object(&call->result, NULL);
  put_string(&call->result, "code", str_from(rule->code));
  put_string(&call->result, "markdown", str_from(rule_page(rule)->markdown));
  end_object(&call->result);
}

void on_rules(LspCall *call) {
  StrVec codes = {0};
  for (size_t i = 0; i < rule_count(); i++)
    VEC_PUSH(call->arena, &codes, str_from(rule_at(i)->code));
  VEC_SORT(&codes, compare_strs);
  JsonWriter *out = &call->result;
  begin_array(out, NULL);
  VEC_EACH (const Str, code, &codes) {
    begin_object(out, NULL);
    put_string(out, "code", *code);
    put_string(out, "summary", str_from(rule_page(rule_find(*code))->summary));
    end_object(out);
  }
  end_array(out);
}

static void describe_miss(Markup *text, Str name, const StrVec *suggestions) {
  markup_text(text, STR("hipls does not know the name "));
  markup_code(text, name);
  for (size_t i = 0; i < suggestions->len; i++) {
    markup_text(text, i ? STR(", ") : STR(". Did you mean "));
    markup_code(text, suggestions->items[i]);
  }
  markup_text(text, suggestions->len ? STR("?") : STR("."));
}

void on_lookup(LspCall *call) {
  Str name = str_trim(json_str(json_at(call->params, "name")));
  if (name.len == 0) {
    call_fail(call, ERROR_INVALID_PARAMS, "\"name\" must be a CUDA or HIP name");
    return;
  }
  const Options *options = &call_settings(call)->options;
  Markup text = {{call->arena}, !str_is(json_str(json_at(call->params, "format")), "plaintext")};
  Mapping row;
  bool is_found = mapping_find_for(options->mappings, name, options->rocm, &row);
  if (is_found)
    describe_cuda_name(&text, &row, options, STR(""));
  else
    is_found = describe_hip_name(&text, name, options);
  if (!is_found && is_same_keyword_in_hip(name)) {
    markup_code(&text, name);
    markup_text(&text, STR(" is the same in HIP."));
    is_found = true;
  }
  StrVec suggestions = {0};
  if (!is_found) {
    suggestions = mapping_near_misses(call->arena, options->mappings, name, MOST_SUGGESTIONS);
    describe_miss(&text, name, &suggestions);
  }
  JsonWriter *out = &call->result;
  begin_object(out, NULL);
  put_bool(out, "found", is_found);
  put_string(out, "text", str_trim(strbuf_str(&text.out)));
  begin_array(out, "suggestions");
  VEC_EACH (const Str, suggestion, &suggestions) put_string(out, NULL, *suggestion);
  end_array(out);
  end_object(out);
}
