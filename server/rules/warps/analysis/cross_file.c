/* A quick look that needs no other file. warp_uses_of() looks closer. */
#include "rules/warps/analysis/cross_file.h"

#include "edits/header_style/amd_view.h"
#include "rules/warps/analysis/cub_names.h"
#include "rules/warps/analysis/warp_model.h"
#include "rules/warps/flow/call_graph.h"
#include "rules/warps/flow/header_calls.h"
#include "rules/warps/flow/warp_functions.h"

#define RECORD_NAME "wave-size"
#define WIDE_RECORD "wave-size 64"

/* A record's value is one character for the traits, one for the kind, and the name. */
enum { KIND_PLAIN = 'p', KIND_KERNEL = 'k', KIND_SHIM = 's' };

static void record(SummaryWriter *writer, TokenId name, unsigned traits, char kind) {
  Str text = token_text(writer->parsed->source, name);
  summary_record(writer, DECLARED_BY_RULE, STR(RECORD_NAME),
                 str_format(writer->arena, "%c%c%.*s", (int)('0' + traits), kind, STR_ARG(text)),
                 name);
}

static void add_exports(RuleContext *cx, ExportVec *exports, const FileSummary *summary) {
  Map seen = {0}; /* overloads say the same */
  const Declared *first = map_get(&summary->declarations, STR(RECORD_NAME));
  bool is_hip = first && means_wavefronts(cx->file, summary);
  for (const Declared *declared = first; declared; declared = declared->next) {
    Str value = declared->value;
    if (!map_add(cx->arena, &seen, value)) continue;
    unsigned traits = (unsigned)(value.ptr[0] - '0');
    if (is_hip && traits == TRAIT_SENSITIVE) traits |= TRAIT_FOLLOWS;
    if (!(traits & (TRAIT_FOLLOWS | TRAIT_WIDE))) traits |= TRAIT_FOREIGN;
    VEC_PUSH(cx->arena, exports,
             (Export){str_skip(value, 2), summary->path, traits, value.ptr[1] == KIND_KERNEL,
                      value.ptr[1] == KIND_SHIM, summary == cx->file->summary});
  }
}

/* What a header's function calls in another header, it passes on to its own users. */
static void add_header_callers(RuleContext *cx, ExportVec *exports) {
  Map told = {0}; /* name to unsigned*, the traits that its callers have been given */
  for (size_t i = 0; i < exports->len; i++) {
    Export callee = exports->items[i];
    if (callee.is_here || callee.is_kernel || callee.is_shim) continue;
    void **slot = map_slot(cx->arena, &told, callee.name);
    unsigned *traits = *slot ? *slot : (*slot = ARENA_NEW(cx->arena, unsigned));
    if (!(callee.traits & ~*traits)) continue;
    *traits |= callee.traits;
    HeaderCallerVec callers = header_callers_of(cx->file, callee.name);
    VEC_EACH (const HeaderCaller, caller, &callers)
      VEC_PUSH(cx->arena, exports,
               (Export){caller->name, callee.path, callee.traits, caller->is_kernel});
  }
}

ExportVec exports_seen(RuleContext *cx) {
  ExportVec exports = {0};
  add_exports(cx, &exports, cx->file->summary);
  VEC_EACH (const Included, file, &cx->file->included) add_exports(cx, &exports, file->summary);
  add_header_callers(cx, &exports);
  return exports;
}

bool is_64_on_amd(FileModel *file, Str name) {
  VisibleVec records = lookup_declared(file, STR(WIDE_RECORD));
  VEC_EACH (const Visible, seen, &records)
    if (str_eq(seen->declared->value, name)) return true;
  return false;
}

static void mark_uses(CallGraph *graph, Str name, unsigned traits) {
  const Source *source = graph->parsed->source;
  EACH_USE (use, source, name)
    if (is_compiled_use(graph->parsed, use) && !is_member_access(source, use))
      call_graph_mark(graph, node_of(source, use), traits);
}

static void mark_warp_size(const SummaryWriter *writer, CallGraph *graph) {
  const Source *source = writer->parsed->source;
  const Declared *own = map_get(&writer->summary->declarations, STR("warpSize"));
  if (own && !own->is_member) return;
  Span hidden = {0};
  EACH_USE (use, source, STR("warpSize")) {
    if (span_has(hidden, use)) continue;
    if (declares_local(source, use))
      hidden = local_scope(source, use);
    else if (is_compiled_use(graph->parsed, use) && !is_member_access(source, use))
      call_graph_mark(graph, node_of(source, use), TRAIT_SENSITIVE);
  }
}

/* `0xffffffff` or `FULL_MASK`. In HIP code, any other mask is taken to have 64 bits. */
static bool looks_narrow(const SummaryWriter *writer, TokenId mask) {
  const Source *source = writer->parsed->source;
  Str text = token_text(source, mask + (token_kind(source, mask) == TOK_TILDE));
  const Declared *constant = map_get(&writer->summary->declarations, text);
  if (constant) text = constant->value;
  return text.len && is_digit(text.ptr[0]) && !str_contains_ignoring_case(text, "l");
}

static bool counts_to_32(const Source *source, Span tokens) {
  for (TokenId at = tokens.first; at < tokens.end; at++)
    if (token_kind(source, at) == TOK_NUMBER &&
        str_in(token_text(source, at), "16 31 32 0x1f 0x1F"))
      return true;
  return false;
}

static void mark_function(SummaryWriter *writer, CallGraph *graph, const WarpFunction *function) {
  const ParsedFile *parsed = writer->parsed;
  const Source *source = parsed->source;
  EACH_USE (use, source, function->name) {
    const Directive *macro = source_directive_of(source, use);
    const VendorBranch *vendor_branch = vendor_branch_of(parsed, use);
    if (macro && macro->kind == DIRECTIVE_DEFINE && macro->operands.first == use) {
      if (function->takes_mask && !vendor_branch->is_for_nvidia && !vendor_branch->is_disabled &&
          (vendor_branch->is_for_amd ||
           (!vendor_branch->is_conditional && summary_mentions_hip(writer->summary, parsed))))
        record(writer, use, TRAIT_WIDE, KIND_SHIM);
      continue;
    }
    if (!is_compiled_use(parsed, use) || is_member_access(source, use)) continue;
    bool has_width =
        function->gives == GIVES_SHUFFLED &&
        call_at(writer->arena, source, use).arguments.len > warp_function_width(function);
    bool is_narrow =
        function->takes_mask && call_open(source, use) && looks_narrow(writer, use + 2);
    call_graph_mark(graph, node_of(source, use),
                    (has_width ? 0 : TRAIT_SENSITIVE) |
                        (is_narrow && !has_width ? TRAIT_NARROW : 0));
  }
}

/* `cub::WarpReduce<float>`, with no width. */
static void mark_primitive(CallGraph *graph, const Map *declarations, Str name) {
  const Source *source = graph->parsed->source;
  EACH_USE (use, source, name) {
    TokenId after = qualifier_of(source, use) || !map_get(declarations, name) ||
                            brings_from_cub(source, source_first_use(source, name))
                        ? template_skip(source, use + 1)
                        : 0;
    if (after && is_compiled_use(graph->parsed, use) &&
        split_at_commas(graph->arena, source, (Span){use + 2, after - 1}).len == 1)
      call_graph_mark(graph, node_of(source, use), TRAIT_SENSITIVE);
  }
}

static bool is_wave_macro(Str name) {
  return str_in(name, "__AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__ HIPLS_WAVE_SIZE "
                      "__builtin_amdgcn_wavefrontsize");
}

typedef enum { HOLDS_OTHER, HOLDS_64, HOLDS_WAVE_SIZE } WideValue;

static WideValue wide_value(const ParsedFile *parsed, const Declaration *declaration) {
  enum { LONGEST = 256 };
  const Source *source = parsed->source;
  for (TokenId at = declaration->name + 1; at < declaration->name + LONGEST; at++) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_COMMA || kind == TOK_RBRACE) break;
    if (kind != TOK_NUMBER && kind != TOK_NAME) continue;
    Str text = token_text(source, at);
    uint64_t number;
    if (integer_value(text, &number) && number == 64) return HOLDS_64;
    if (is_wave_macro(text) ||
        (str_is(text, "warpSize") && vendor_branch_of(parsed, declaration->name)->is_for_amd))
      return HOLDS_WAVE_SIZE;
  }
  return HOLDS_OTHER;
}

/* In the header style, the parser does not see an `#ifdef` for AMD. */
static bool is_under_hidden_guard(const ParsedFile *parsed, TokenId id) {
  enum { FARTHEST = 512 };
  uint32_t end = parsed->source->tokens[id].start;
  for (uint32_t at = end; parsed->options->header_style && at > 0 && at + FARTHEST > end; at--) {
    Str rest = str_skip(parsed->source->text, at - 1);
    if (str_starts_with(rest, STR("#if")) || str_starts_with(rest, STR("#e")))
      return str_starts_with(rest, STR(IF_AMD));
  }
  return false;
}

static void record_wide_constants(SummaryWriter *writer, CallGraph *graph) {
  const ParsedFile *parsed = writer->parsed;
  VEC_EACH (const Declaration, declaration, &parsed->source->declarations) {
    if (declaration->kind == DECLARES_FUNCTION) continue;
    Str name = token_text(parsed->source, declaration->name);
    WideValue value = wide_value(parsed, declaration);
    if (!value) continue;
    const VendorBranch *vendor_branch = vendor_branch_of(parsed, declaration->name);
    if (vendor_branch->is_for_nvidia || vendor_branch->is_disabled || vendor_branch->is_generated)
      continue;
    if (value == HOLDS_64 && !names_warp_size(name)) {
      if (vendor_branch->is_for_amd || is_under_hidden_guard(parsed, declaration->name))
        summary_record(writer, DECLARED_BY_RULE, STR(WIDE_RECORD), name, declaration->name);
      continue;
    }
    record(writer, declaration->name, TRAIT_WIDE, KIND_PLAIN);
    call_graph_mark_users(graph, name, TRAIT_WIDE);
  }
}

/* `warp_size()`, with a 64 in it. */
static void mark_wide_functions(CallGraph *graph) {
  const Source *source = graph->parsed->source;
  enum { LONGEST = 64 };
  VEC_EACH (const Function, function, &source->functions) {
    if (!function->body || function->tokens.end - function->body > LONGEST) continue;
    for (TokenId at = function->body; at < function->tokens.end; at++)
      if (token_kind(source, at) == TOK_NUMBER && token_is(source, at, "64") &&
          is_compiled_use(graph->parsed, at) && names_warp_size(token_text(source, function->name)))
        call_graph_mark(graph, node_of(source, at), TRAIT_WIDE);
  }
}

void exports_record(SummaryWriter *writer) {
  const ParsedFile *parsed = writer->parsed;
  const Source *source = parsed->source;
  warp_model_record(writer);
  header_calls_record(writer);
  cub_names_record(writer);
  CallGraph graph = call_graph_make(writer->arena, parsed);
  record_wide_constants(writer, &graph);
  mark_wide_functions(&graph);
  mark_uses(&graph, STR("__AMDGCN_WAVEFRONT_SIZE"), TRAIT_WIDE);
  mark_uses(&graph, STR("__AMDGCN_WAVEFRONT_SIZE__"), TRAIT_WIDE);
  mark_uses(&graph, STR("__builtin_amdgcn_wavefrontsize"), TRAIT_WIDE);
  mark_uses(&graph, STR("HIPLS_WAVE_SIZE"), TRAIT_WIDE);
  mark_uses(&graph, STR("HIPLS_WARP_SIZE"), TRAIT_NARROW);
  if (!source_first_use(source, STR("rocwmma")) &&
      (source_first_use(source, STR("nvcuda")) || source_first_use(source, STR("hipls_tensor"))))
    for (const Str *word = TENSOR_WORDS; word->len; word++) mark_uses(&graph, *word, TRAIT_NARROW);
  mark_warp_size(writer, &graph);
  mark_primitive(&graph, &writer->summary->declarations, STR("WarpReduce"));
  mark_primitive(&graph, &writer->summary->declarations, STR("WarpScan"));
  for (const WarpFunction *function = WARP_FUNCTIONS; function->name.len; function++)
    mark_function(writer, &graph, function);
  VEC_EACH (const Symbol, symbol, &source->symbols)
    if (str_starts_with(symbol->name, STR("hipls_")) &&
        warp_function_named(str_concat(writer->arena, STR("_"), str_skip(symbol->name, 5))))
      mark_uses(&graph, symbol->name, TRAIT_NARROW);
  if (!graph.traits) return;

  mark_wavefront_comments(&graph);
  for (uint32_t node = 0; node < graph.count; node++)
    if (graph.traits[node] == TRAIT_SENSITIVE && counts_to_32(source, node_tokens(source, node)))
      call_graph_mark(&graph, node, TRAIT_ASSUMES);
  for (uint32_t node = 0; node < graph.count; node++) {
    unsigned traits = graph.traits[node];
    TokenId name = traits ? node_name(source, node) : 0;
    if (!name) continue;
    bool is_kernel =
        node < source->functions.len && (source->functions.items[node].flags & FUNCTION_KERNEL);
    record(writer, name, traits, is_kernel ? KIND_KERNEL : KIND_PLAIN);
  }
}
