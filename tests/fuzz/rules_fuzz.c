/*
 * Reads any bytes as CUDA, under every rule, and checks what always holds. Text after a form feed
 * is a header of the project, which every quoted #include leads to. A last byte from 0xC0 on, with
 * which no UTF-8 text ends, chooses the settings.
 */
#include "cxx_shape.h"
#include "fuzz.h"

#include "base/strbuf.h"
#include "base/utf8.h"
#include "edits/header_style/style.h"
#include "engine/actions.h"
#include "engine/prefilter.h"

enum { MOST_SINGLE_FIXES = 3 };

typedef struct {
  Arena *arena;
  Str path;
  Options options;
  Str header_text;
  const FileSummary *header;
  Str compat_text; /* in the header style: as the latest port left it */
} Setup;

static void choose_settings(Setup *self, unsigned bits) {
  static const Str PATHS[] = {STR_INIT("/a.cu"), STR_INIT("/a.cuh"), STR_INIT("/a.cpp"),
                              STR_INIT("/a.c")};
  static const RocmTarget TARGETS[] = {
      {VERSION(6, 2), true}, {VERSION(5, 7)}, {VERSION(6, 4)}, {VERSION(7, 0)}};
  self->path = PATHS[bits & 3];
  self->options.rocm = TARGETS[bits >> 2 & 3];
  self->options.header_style = bits & 16;
  if (bits & 32) self->options.gpus = (StrVec){self->options.gpus.items + 1, 1, 1};
}

static const FileSummary *resolve(void *setup, const FileSummary *from, size_t include) {
  const Setup *self = setup;
  const SummaryInclude *named = &from->includes.items[include];
  return named->is_quoted && !named->ported.len && from != self->header ? self->header : NULL;
}

static StrVec files_with(void *setup, Arena *arena, Str word, Str except_path) {
  const Setup *self = setup;
  (void)except_path;
  StrVec texts = {0};
  if (str_contains(self->header_text, word)) VEC_PUSH(arena, &texts, self->header_text);
  return texts;
}

static SourceVec sources_with(void *setup, Arena *arena, Map *known, Str word, Str except_path) {
  (void)known;
  SourceVec sources = {0};
  StrVec texts = files_with(setup, arena, word, except_path);
  VEC_EACH (const Str, text, &texts) VEC_PUSH(arena, &sources, source_parse(arena, *text));
  return sources;
}

static const Analysis *analyze_checked(Setup *self, Str text) {
  Index index = {self, resolve, files_with, .sources_with = sources_with};
  AnalysisInput input = {self->path, NULL, &self->options, &index};
  if (self->options.header_style) {
    input.header_style = ARENA_NEW(self->arena, HeaderStyle);
    *input.header_style =
        (HeaderStyle){amd_view(self->arena, text), STR("/" COMPAT_HEADER), self->compat_text};
  }
  input.source =
      input.header_style ? input.header_style->view->source : source_parse(self->arena, text);
  const Analysis *analysis = analyze(self->arena, &input);
  VEC_EACH (Finding *const, finding, &analysis->findings) require_sound_finding(*finding, text);
  return analysis;
}

static bool is_utf8(Arena *arena, Str text) { return str_eq(utf8_repair(arena, text), text); }

static Str apply_and_compare(Setup *self, const Analysis *analysis, const Patch *patch) {
  Str text = analysis->source->text, ported = apply_checked(self->arena, patch, text);
  if (patch->edits.len == 0) return ported;
  REQUIRE(utf8_bom_length(text) <= utf8_bom_length(ported));
  REQUIRE(is_utf8(self->arena, ported) || !is_utf8(self->arena, text) ||
          !is_utf8(self->arena, self->header_text));
  /* The header style writes a line twice, and it may be one that opens a bracket. */
  if (!self->options.header_style && is_whole(analysis->source))
    REQUIRE(is_whole(source_parse(self->arena, ported)));
  return ported;
}

static Str port(Setup *self, const Analysis *analysis, bool with_review) {
  PortRequest request = {with_review, with_review, .compat_header = STR(COMPAT_HEADER)};
  Patch patch = patch_port(self->arena, analysis, &request);
  if (analysis->header_style) {
    StrVec entries = compat_entries(self->arena, self->compat_text);
    VEC_EACH (const Str, entry, &patch.header_entries) VEC_PUSH(self->arena, &entries, *entry);
    Patch update = compat_update(self->arena, self->compat_text, &entries);
    self->compat_text = apply_checked(self->arena, &update, self->compat_text);
  }
  return apply_and_compare(self, analysis, &patch);
}

static void set_header(Setup *self, Str text) {
  ParsedFile parsed =
      parsed_file_make(self->arena,
                       self->options.header_style ? amd_view(self->arena, text)->source
                                                  : source_parse(self->arena, text),
                       &self->options);
  self->header_text = text;
  self->header = summarize(self->arena, STR("/b.h"), &parsed);
}

static void port_header(Setup *self, bool with_review) {
  Setup alone = {self->arena, STR("/b.h"), self->options, .compat_text = self->compat_text};
  set_header(self, port(&alone, analyze_checked(&alone, self->header_text), with_review));
  self->compat_text = alone.compat_text;
}

static Str port_twice(Setup self, const Analysis *analysis, bool with_review) {
  Str once = port(&self, analysis, with_review);
  if (str_eq(once, analysis->source->text)) return once;
  Str header = self.header_text;
  if (self.header) port_header(&self, with_review);
  Str twice = port(&self, analyze_checked(&self, once), with_review);
  /* What a port adds to a half-typed construct may end up inside it. */
  if (looks_like_cxx(analysis->source) && looks_like_cxx(source_parse(self.arena, header)))
    require_same("porting twice equals porting once", once, twice);
  return once;
}

static void try_fix(Setup *self, const Analysis *analysis, const Fix *fix) {
  if (!fix) return;
  Patch patch = patch_fix(self->arena, analysis, fix);
  apply_and_compare(self, analysis, &patch);
}

static void try_single_fixes(Setup *self, const Analysis *analysis) {
  size_t count = analysis->findings.len, step = count / MOST_SINGLE_FIXES + 1;
  for (size_t i = analysis->source->text.len % step; i < count; i += step) {
    const Finding *finding = analysis->findings.items[i];
    VEC_EACH (Fix *const, fix, &finding->fixes) try_fix(self, analysis, *fix);
    try_fix(self, analysis, action_silence(self->arena, analysis, finding));
  }
  if (analysis->source->launches.len)
    try_fix(self, analysis,
            action_convert_launch(self->arena, analysis,
                                  VEC_LAST(&analysis->source->launches)->open.start));
  TokenId launch = source_first_use(analysis->source, STR("hipLaunchKernelGGL"));
  if (launch)
    try_fix(self, analysis,
            action_convert_launch(self->arena, analysis, analysis->source->tokens[launch].start));
}

static void try_with_crlf(Setup *self, Str text, Str ported) {
  if (!str_contains(text, STR("\n")) || str_contains(text, STR("\r"))) return;
  Str crlf = str_replace_all(self->arena, text, STR("\n"), STR("\r\n"));
  require_same("line ends make no difference",
               str_replace_all(self->arena, ported, STR("\n"), STR("\r\n")),
               port(self, analyze_checked(self, crlf), true));
}

/* A whole input is seldom plain, so its plain lines are tried too. */
static void require_sound_prefilter(const Setup *self, Str text) {
  Setup host = {self->arena, text.len % 2 ? STR("/a.cpp") : STR("/a.h"), self->options};
  StrBuf plain = {self->arena};
  for (Str rest = text; rest.len;) {
    Str line = str_cut(&rest, '\n');
    if (prefilter_is_plain(self->arena, host.path, line, &host.options, &(MentionVec){0}))
      strbuf_format(&plain, "%.*s\n", STR_ARG(line));
  }
  const Str texts[] = {text, strbuf_str(&plain)};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    if (!prefilter_is_plain(self->arena, host.path, texts[i], &host.options, &(MentionVec){0}))
      continue;
    const Analysis *analysis = analyze_checked(&host, texts[i]);
    if (analysis->findings.len)
      require_same("a plain file has no finding", STR(""), analysis->findings.items[0]->message);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Setup self = {&arena, .options = options_default(&arena), .compat_text = STR("")};
  choose_settings(&self, size && data[size - 1] >= 0xC0 ? data[--size] : 0);
  self.header_text = (Str){(const char *)data, size};
  Str text = str_cut(&self.header_text, '\f');
  if (self.header_text.len) set_header(&self, self.header_text);

  const Analysis *analysis = analyze_checked(&self, text);
  require_sound_prefilter(&self, text);
  try_single_fixes(&self, analysis);
  Str ported = port_twice(self, analysis, true);
  if (analysis_tally(analysis).review) port_twice(self, analysis, false);
  if (size % 4 == 0 && is_whole(analysis->source)) try_with_crlf(&self, text, ported);
  arena_release(&arena);
  return 0;
}
