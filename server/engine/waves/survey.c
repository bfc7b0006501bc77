#include "engine/waves/survey.h"

Site *survey_add(Survey *self, SiteKind kind, Span span) {
  VEC_PUSH(self->cx->arena, &self->sites,
           (Site){kind, span, unit_of(self->cx->source, span.first)});
  return VEC_LAST(&self->sites);
}

bool statement_has_before(const Source *source, TokenId id, const char *word) {
  enum { FARTHEST = 48 };
  for (TokenId at = id - 1; at + FARTHEST > id; at--) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_LBRACE || kind == TOK_RBRACE) break;
    if (token_is(source, at, word) && !token_is(source, at - 1, "if")) return true;
  }
  return false;
}

static bool is_template_argument(const Source *source, TokenId id) {
  enum { LONGEST = 64 };
  TokenId at = id - 1;
  for (int seen = 0; seen < LONGEST; seen++, at = token_skip_back(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind_opens(kind)) break;
    if (kind != TOK_LT) continue;
    TokenId after = token_keyword(source, at - 1) == KW_TEMPLATE
                        ? template_skip(source, at)
                        : template_skip_operand(source, at);
    if (after > id) return true;
  }
  return false;
}

bool needs_constant(const Source *source, TokenId id) {
  enum { DEEPEST = 16 };
  TokenId at = id;
  for (int depth = 0; depth < DEEPEST; depth++) {
    if (is_template_argument(source, at)) return true;
    TokenId open = source->tokens[at].parent, before = open ? open - 1 : 0;
    if (token_kind(source, open) == TOK_LBRACE) {
      if (token_keyword(source, before) == KW_ENUM ||
          (before && token_keyword(source, before - 1) == KW_ENUM))
        return true;
      break;
    }
    if (!open) break;
    if (token_kind(source, open) == TOK_LBRACKET) {
      while (token_kind(source, before) == TOK_RBRACKET) before = token_skip_back(source, before);
      if (token_is_identifier(source, before) && declares_local(source, before)) return true;
    } else if (str_in(token_text(source, before), "static_assert constexpr __launch_bounds__")) {
      return true;
    }
    at = open;
  }
  const Function *function = source_function_of(source, id);
  if (function && (!function->body || id < function->body)) return false;
  return token_keyword(source, id - 1) == KW_CASE || statement_has_before(source, id, "constexpr");
}

static bool is_written_for_hip(Context *cx) {
  if (outline_is_hip(cx->outline, &cx->reading)) return true;
  VEC_EACH (const CudaName, name, &cx->names)
    if (row_renames(name->row)) return false;
  for (size_t i = 0; i < cx->outline->includes.len; i++)
    if (cuda_header(cx, i)) return false;
  bool includes_hip = false;
  VEC_EACH (const Included, file, &cx->included)
    VEC_EACH (const OutlineInclude, include, &file->outline->includes) {
      if (include->ported.len && !str_eq(include->ported, include->name)) return false;
      includes_hip |= is_hip_header(include->name);
    }
  return includes_hip;
}

static void import_traits(Survey *self) {
  VEC_EACH (Export, export, &self->exports) {
    if (export->traits == TRAIT_SENSITIVE && self->is_hip) export->traits |= TRAIT_FOLLOWS;
    if (!(export->traits & (TRAIT_FOLLOWS | TRAIT_WIDE))) export->traits |= TRAIT_FOREIGN;
    if (export->is_kernel) continue;
    if (!export->is_here)
      units_mark_users(&self->units, export->name, export->traits);
    else if (export->traits & TRAIT_WIDE)
      units_mark_users(&self->units, export->name, TRAIT_WIDE);
  }
}

static bool is_host_unit_code(Context *cx, TokenId id) {
  return cx->kind == FILE_HOST_UNIT && !token_in_directive(cx->source, id) &&
         source_function_of(cx->source, id) && !in_device_code(cx, id);
}

static bool is_compared_with_64(const Source *source, TokenId id) {
  return binary_precedence(token_kind(source, id + 1)) == binary_precedence(TOK_EQ) &&
         binary_precedence(token_kind(source, id - 1)) < binary_precedence(TOK_EQ) &&
         token_is(source, id + 2, "64");
}

static void survey_warp_size(Survey *self, Str spelling) {
  Context *cx = self->cx;
  const Source *source = cx->source;
  EACH_USE (use, source, spelling) {
    TokenKind after = token_kind(source, use + 1);
    if (!is_compiled_use(&cx->reading, use) || is_member_access(source, use) ||
        qualifier_of(source, use) || after == TOK_LPAREN || after == TOK_ASSIGN ||
        !is_toolkit_use(cx, use) || is_declaration(cx, use) || is_host_unit_code(cx, use))
      continue;
    claim(cx, use);
    Site *site = survey_add(self, SITE_WARP_SIZE, (Span){qualified_start(source, use), use + 1});
    site->keep = (Change){span_range(source, site->span), STR("HIPLS_WARP_SIZE"), "warp_size"};
    site->cannot_follow = needs_constant(source, use);
    units_mark(&self->units, site->unit,
               TRAIT_SENSITIVE | (is_compared_with_64(source, use) ? TRAIT_WIDE : 0));
  }
}

static void mark_uses(Survey *self, Str name, unsigned traits) {
  const Source *source = self->cx->source;
  EACH_USE (use, source, name)
    if (is_compiled_use(&self->cx->reading, use))
      units_mark(&self->units, unit_of(source, use), traits);
}

/* What an earlier port, or a person, has settled already. */
static void mark_settled(Survey *self) {
  const Source *source = self->cx->source;
  VEC_EACH (const Export, export, &self->exports) {
    if (!export->is_here || !(export->traits & TRAIT_WIDE)) continue;
    EACH_USE (use, source, export->name)
      if (use == unit_name(source, unit_of(source, use)))
        units_mark(&self->units, unit_of(source, use), TRAIT_WIDE);
  }
  if (!self->sites.len) return;
  mark_uses(self, STR("HIPLS_WARP_SIZE"), TRAIT_NARROW | TRAIT_FOREIGN);
  for (const WarpFunction *function = WARP_FUNCTIONS; function->name.len; function++)
    mark_uses(self, warp_function_kept(self->cx->arena, function), TRAIT_NARROW | TRAIT_FOREIGN);
}

static Verdict verdict_for(const Survey *self, unsigned traits) {
  if (traits & (TRAIT_WIDE | TRAIT_FOLLOWS)) return VERDICT_MIXED;
  if (!self->is_hip || (traits & TRAIT_NARROW))
    return traits & TRAIT_UNSEEN_SIZE ? VERDICT_DOUBT : VERDICT_KEEP;
  return traits & TRAIT_ASSUMES ? VERDICT_DOUBT : VERDICT_LEAVE;
}

bool site_is_in_question(Survey *self, const Site *site) {
  const Family *family = site_family(self, site);
  if (family->verdict != VERDICT_MIXED) return family->verdict != VERDICT_LEAVE;
  /* In code that knows of 64 lanes, a 32 is there on purpose, unless CUDA's masks stand by it. */
  bool may_be_mistaken =
      !(family->traits & TRAIT_WIDE) || (self->units.traits[site->unit] & TRAIT_UNPORTED);
  return site->is_wrong_if_wide || (may_be_mistaken && site->kind >= SITE_ARITHMETIC);
}

static void judge(Survey *self) {
  Units *units = &self->units;
  self->families = ARENA_ARRAY(self->cx->arena, Family, units->count);
  for (uint32_t unit = 0; unit < units->count; unit++) {
    Family *family = &self->families[units_head(units, unit)];
    family->traits |= units->traits[unit];
  }
  VEC_EACH (const Site, site, &self->sites) {
    Family *family = site_family(self, site);
    family->verdict = verdict_for(self, family->traits);
    family->has_32 |= site->kind == SITE_ARITHMETIC;
    bool counts = site_is_in_question(self, site) &&
                  !(family->verdict == VERDICT_MIXED && site->stands_alone);
    family->cannot_follow |= (counts && site->cannot_follow) || site->hides_mask ||
                             (family->traits & (TRAIT_FOREIGN | TRAIT_UNSEEN_CALL));
  }
}

static void find_unported_headers(Survey *self) {
  const Source *source = self->cx->source;
  VEC_EACH (const Export, export, &self->exports) {
    if (export->is_here || !(export->traits & TRAIT_SENSITIVE) || !(export->traits & TRAIT_FOREIGN))
      continue;
    EACH_USE (use, source, export->name)
      self->families[units_head(&self->units, unit_of(source, use))].unported = export->path;
  }
}

static int compare_sites(const void *left, const void *right) {
  const Site *a = left, *b = right;
  if (a->span.first != b->span.first) return compare_sizes(a->span.first, b->span.first);
  return compare_sizes(a->kind, b->kind);
}

static bool has_anything(const Survey *self) {
  const Source *source = self->cx->source;
  VEC_EACH (const Export, export, &self->exports)
    if (source_first_use(source, export->name)) return true;
  for (const WarpFunction *function = WARP_FUNCTIONS; function->name.len; function++)
    if (source_first_use(source, function->name)) return true;
  static const Str WORDS[] = {STR_INIT("warpSize"),
                              STR_INIT("hipWarpSize"),
                              STR_INIT("cub"),
                              STR_INIT("hipcub"),
                              STR_INIT("cudaDevAttrWarpSize"),
                              STR_INIT("CUB_PTX_WARP_THREADS"),
                              STR_INIT("CU_DEVICE_ATTRIBUTE_WARP_SIZE"),
                              STR_INIT("hipDeviceAttributeWarpSize")};
  for (size_t i = 0; i < COUNT_OF(WORDS); i++)
    if (source_first_use(source, WORDS[i])) return true;
  if (source_first_use(source, STR("threadIdx")))
    VEC_EACH (const Symbol, symbol, &source->symbols)
      if (is_unseen_wrapper(self->cx, symbol->name)) return true;
  return uses_namespace(self->cx, STR("cub"));
}

Survey *survey_of(Context *cx) {
  if (cx->survey) return cx->survey;
  Survey *self = cx->survey = ARENA_NEW(cx->arena, Survey);
  *self = (Survey){cx, units_make(cx->arena, &cx->reading), exports_seen(cx)};
  if (!has_anything(self)) return self;

  self->is_hip = is_written_for_hip(cx);
  self->origins = ARENA_ARRAY(cx->arena, uint8_t, cx->source->token_count);
  import_traits(self);
  survey_calls(self);
  survey_warp_size(self, STR("warpSize"));
  survey_warp_size(self, STR("hipWarpSize"));
  survey_library(self);
  mark_settled(self);
  survey_arithmetic(self);
  survey_host(self);
  if (!self->sites.len) return self;
  judge(self);
  find_unported_headers(self);
  VEC_SORT(&self->sites, compare_sites);
  return self;
}
