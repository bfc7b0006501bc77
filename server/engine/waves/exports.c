/* A quick look that needs no other file. The survey of the analysed file looks closer. */
#include "engine/waves/exports.h"

#include "base/path.h"
#include "engine/waves/functions.h"
#include "engine/waves/units.h"

#define FACT_NAME "wave-size"

/* A fact's value is one character for the traits, one for the kind, and the name. */
enum { KIND_PLAIN = 'p', KIND_KERNEL = 'k', KIND_SHIM = 's' };

static void record(FactWriter *writer, TokenId name, unsigned traits, char kind) {
  Str text = token_text(writer->reading->source, name);
  fact_record(writer, FACT_RULE, STR(FACT_NAME),
              str_format(writer->arena, "%c%c%.*s", (int)('0' + traits), kind, STR_ARG(text)),
              name);
}

static void add_exports(Context *cx, ExportVec *exports, const Outline *outline) {
  Map seen = {0}; /* overloads say the same */
  for (const Fact *fact = map_get(&outline->facts, STR(FACT_NAME)); fact; fact = fact->next) {
    Str value = fact->value;
    if (!map_add(cx->arena, &seen, value)) continue;
    VEC_PUSH(cx->arena, exports,
             (Export){str_skip(value, 2), outline->path, (unsigned)(value.ptr[0] - '0'),
                      value.ptr[1] == KIND_KERNEL, value.ptr[1] == KIND_SHIM,
                      outline == cx->outline});
  }
}

ExportVec exports_seen(Context *cx) {
  ExportVec exports = {0};
  add_exports(cx, &exports, cx->outline);
  VEC_EACH (const Included, file, &cx->included) add_exports(cx, &exports, file->outline);
  return exports;
}

bool outline_is_hip(const Outline *outline, const Reading *reading) {
  if (str_is(path_extension(outline->path), "hip")) return true;
  VEC_EACH (const OutlineInclude, include, &outline->includes)
    if (is_hip_header(include->name)) return true;
  for (size_t i = 0; i < reading->source->branches.len; i++)
    if (reading->sides[i].is_for_amd) return true;
  VEC_EACH (const Symbol, symbol, &reading->source->symbols)
    if (symbol->first_use && looks_like_hip(symbol->name)) return true;
  return false;
}

static void mark_uses(Units *units, Str name, unsigned traits) {
  const Source *source = units->reading->source;
  EACH_USE (use, source, name)
    if (is_compiled_use(units->reading, use) && !is_member_access(source, use))
      units_mark(units, unit_of(source, use), traits);
}

static void mark_warp_size(const FactWriter *writer, Units *units) {
  const Source *source = writer->reading->source;
  const Fact *own = map_get(&writer->outline->facts, STR("warpSize"));
  if (own && !own->is_member) return;
  Span hidden = {0};
  EACH_USE (use, source, STR("warpSize")) {
    if (span_has(hidden, use)) continue;
    if (declares_local(source, use))
      hidden = local_scope(source, use);
    else if (is_compiled_use(units->reading, use) && !is_member_access(source, use))
      units_mark(units, unit_of(source, use), TRAIT_SENSITIVE);
  }
}

/* `0xffffffff` or `FULL_MASK`. In HIP code, any other mask is taken to have 64 bits. */
static bool looks_narrow(const FactWriter *writer, TokenId mask) {
  const Source *source = writer->reading->source;
  Str text = token_text(source, mask + (token_kind(source, mask) == TOK_TILDE));
  const Fact *constant = map_get(&writer->outline->facts, text);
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

static void mark_function(FactWriter *writer, Units *units, const WarpFunction *function) {
  const Reading *reading = writer->reading;
  const Source *source = reading->source;
  EACH_USE (use, source, function->name) {
    const Directive *macro = source_directive_of(source, use);
    const Side *side = reading_side(reading, use);
    if (macro && macro->kind == DIRECTIVE_DEFINE && macro->operands.first == use) {
      if (function->takes_mask && !side->is_for_nvidia && !side->is_disabled &&
          (side->is_for_amd || (!side->is_conditional && outline_is_hip(writer->outline, reading))))
        record(writer, use, TRAIT_WIDE, KIND_SHIM);
      continue;
    }
    if (!is_compiled_use(reading, use) || is_member_access(source, use)) continue;
    bool has_width =
        function->gives == GIVES_SHUFFLED &&
        call_at(writer->arena, source, use).arguments.len > warp_function_width(function);
    bool is_narrow =
        function->takes_mask && call_open(source, use) && looks_narrow(writer, use + 2);
    units_mark(units, unit_of(source, use),
               (has_width ? 0 : TRAIT_SENSITIVE) | (is_narrow && !has_width ? TRAIT_NARROW : 0));
  }
}

/* `cub::WarpReduce<float>`, with no width. */
static void mark_primitive(Units *units, Str name) {
  const Source *source = units->reading->source;
  EACH_USE (use, source, name) {
    TokenId after = qualifier_of(source, use) ? template_skip(source, use + 1) : 0;
    if (after && is_compiled_use(units->reading, use) &&
        split_at_commas(units->arena, source, (Span){use + 2, after - 1}).len == 1)
      units_mark(units, unit_of(source, use), TRAIT_SENSITIVE);
  }
}

static bool is_wave_macro(Str name) {
  return str_in(name, "__AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__ HIPLS_WAVE_SIZE "
                      "__builtin_amdgcn_wavefrontsize");
}

static bool may_be_64(const Reading *reading, const Declaration *declaration) {
  enum { LONGEST = 256 };
  const Source *source = reading->source;
  for (TokenId at = declaration->name + 1; at < declaration->name + LONGEST; at++) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_COMMA || kind == TOK_RBRACE) break;
    if (kind != TOK_NUMBER && kind != TOK_NAME) continue;
    Str text = token_text(source, at);
    uint64_t number;
    if ((integer_value(text, &number) && number == 64) || is_wave_macro(text) ||
        (str_is(text, "warpSize") && reading_side(reading, declaration->name)->is_for_amd))
      return true;
  }
  return false;
}

static void record_wide_constants(FactWriter *writer, Units *units) {
  const Reading *reading = writer->reading;
  VEC_EACH (const Declaration, declaration, &reading->source->declarations) {
    if (declaration->kind == DECLARES_FUNCTION) continue;
    Str name = token_text(reading->source, declaration->name);
    if (!may_be_64(reading, declaration) || !names_warp_size(name)) continue;
    const Side *side = reading_side(reading, declaration->name);
    if (side->is_for_nvidia || side->is_disabled || side->is_generated) continue;
    record(writer, declaration->name, TRAIT_WIDE, KIND_PLAIN);
    units_mark_users(units, name, TRAIT_WIDE);
  }
}

/* `warp_size()`, with a 64 in it. */
static void mark_wide_functions(Units *units) {
  const Source *source = units->reading->source;
  enum { LONGEST = 64 };
  VEC_EACH (const Function, function, &source->functions) {
    if (!function->body || function->tokens.end - function->body > LONGEST) continue;
    for (TokenId at = function->body; at < function->tokens.end; at++)
      if (token_kind(source, at) == TOK_NUMBER && token_is(source, at, "64") &&
          is_compiled_use(units->reading, at) &&
          names_warp_size(token_text(source, function->name)))
        units_mark(units, unit_of(source, at), TRAIT_WIDE);
  }
}

static bool has_cuda_name(const Reading *reading) {
  VEC_EACH (const uint32_t, symbol, &reading->mapped)
    if (row_renames(reading->rows[*symbol])) return true;
  return false;
}

void exports_record(FactWriter *writer) {
  const Reading *reading = writer->reading;
  const Source *source = reading->source;
  Units units = units_make(writer->arena, reading);
  record_wide_constants(writer, &units);
  mark_wide_functions(&units);
  mark_uses(&units, STR("__AMDGCN_WAVEFRONT_SIZE"), TRAIT_WIDE);
  mark_uses(&units, STR("__AMDGCN_WAVEFRONT_SIZE__"), TRAIT_WIDE);
  mark_uses(&units, STR("__builtin_amdgcn_wavefrontsize"), TRAIT_WIDE);
  mark_uses(&units, STR("HIPLS_WAVE_SIZE"), TRAIT_WIDE);
  mark_uses(&units, STR("HIPLS_WARP_SIZE"), TRAIT_NARROW);
  mark_warp_size(writer, &units);
  mark_primitive(&units, STR("WarpReduce"));
  mark_primitive(&units, STR("WarpScan"));
  for (const WarpFunction *function = WARP_FUNCTIONS; function->name.len; function++)
    mark_function(writer, &units, function);
  VEC_EACH (const Symbol, symbol, &source->symbols)
    if (str_starts_with(symbol->name, STR("hipls_")) &&
        warp_function_named(str_concat(writer->arena, STR("_"), str_skip(symbol->name, 5))))
      mark_uses(&units, symbol->name, TRAIT_NARROW);
  if (!units.traits) return;

  bool is_hip = outline_is_hip(writer->outline, reading);
  bool is_cuda =
      !is_hip && (str_is(path_extension(writer->outline->path), "cuh") || has_cuda_name(reading));
  for (uint32_t unit = 0; unit < units.count; unit++)
    if (units.traits[unit] == TRAIT_SENSITIVE && counts_to_32(source, unit_tokens(source, unit)))
      units_mark(&units, unit, TRAIT_ASSUMES);
  for (uint32_t unit = 0; unit < units.count; unit++) {
    unsigned traits = units.traits[unit];
    TokenId name = traits ? unit_name(source, unit) : 0;
    if (!name) continue;
    if (is_hip && traits == TRAIT_SENSITIVE) traits |= TRAIT_FOLLOWS;
    if (is_cuda && !(traits & TRAIT_WIDE)) traits |= TRAIT_FOREIGN;
    bool is_kernel =
        unit < source->functions.len && (source->functions.items[unit].flags & FUNCTION_KERNEL);
    record(writer, name, traits, is_kernel ? KIND_KERNEL : KIND_PLAIN);
  }
}
