#include "rules/context.h"

static bool looks_like_cuda(Str name) {
  if (!str_starts_with(name, STR("cu"))) return false;
  size_t stem = 0;
  while (stem < name.len && is_lower(name.ptr[stem])) stem++;
  return stem < name.len && is_upper(name.ptr[stem]) &&
         str_in(str_slice(name, 0, stem), "cuda cublas cufft curand cusparse cusolver cudnn");
}

/* A header that hipls did not find may well declare the name. */
static bool sees_all_headers(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++)
    if (cx->file->summary->includes.items[i].is_quoted && !cx->file->resolved[i] &&
        !cuda_header(cx->file, i))
      return false;
  return cx->file->kind == FILE_DEVICE_UNIT || cx->file->kind == FILE_HOST_UNIT;
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  for (size_t i = 1; i < source->symbols.len; i++) {
    const Symbol *symbol = &source->symbols.items[i];
    TokenId use = symbol->first_use;
    if (cx->file->parsed.rows[i] || !looks_like_cuda(symbol->name) || !call_open(source, use) ||
        lookup_declared(cx->file, symbol->name).len ||
        mapping_is_exempt(cx->options->mappings, symbol->name) ||
        is_preceded_by(source, use, TOK_NAME) || !is_toolkit_use(cx, use) || !sees_all_headers(cx))
      continue;
    report(cx, SEVERITY_HINT, token_range(source, use),
           "%.*s looks like a CUDA function, but hipls does not know it and does not rename it. If "
           "it is CUDA's, port it by hand",
           STR_ARG(symbol->name));
  }
}

const Rule rule_unknown_name = {
    .code = "unknown-name",
    .check = check,
    .trigger_stems = "cu curand",
};
