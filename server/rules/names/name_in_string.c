#include "base/path.h"
#include "rules/rename_fix.h"

/* Whether the literal is passed to a function whose name, in any case, holds one of `words`. */
static bool is_passed_to(RuleContext *cx, TokenId literal, const char *words) {
  const Source *source = cx->source;
  TokenId callee = enclosing_callee(source, literal);
  if (callee && str_in(token_text(source, callee), "TEXT _T"))
    callee = enclosing_callee(source, callee);
  if (!callee) return false;
  StrBuf plain = {cx->arena};
  Str name = token_text(source, callee);
  for (size_t i = 0; i < name.len; i++)
    if (name.ptr[i] != '_') strbuf_add_char(&plain, to_lower(name.ptr[i]));
  for (Str rest = str_from(words); rest.len;)
    if (str_contains(strbuf_str(&plain), str_cut(&rest, ' '))) return true;
  return macro_mentions(cx->file, name, "dlsym dlopen GetProcAddress");
}

static void check_symbol(RuleContext *cx, TokenId literal, Range range) {
  Str name = str_range(cx->source->text, range);
  if (name.len > 3 && str_starts_with(str_skip(name, name.len - 3), STR("_v")) &&
      !find_row(cx->arena, cx->options, name))
    name.len -= 3; /* the driver's symbols carry a version: cuMemAlloc_v2 */
  const Mapping *row = find_row(cx->arena, cx->options, name);
  if (!row || row->kind != MAPPING_FUNCTION || str_eq(row->hip, row->cuda) ||
      !is_passed_to(cx, literal,
                    "dlsym dlvsym getproc procaddress entrypoint getsym loadsym findsym "
                    "lookupsym resolve loadfunc getfunc"))
    return;
  bool has_equivalent = row->hip.len && row->fit != FIT_OTHER_API && !why_unavailable(cx, row).len;
  Finding *finding = report(cx, SEVERITY_WARNING, range,
                            "This looks up %.*s by name at run time, and ROCm's libraries %s%.*s",
                            STR_ARG(name), has_equivalent ? "call it " : "lack it. ",
                            STR_ARG(has_equivalent ? row->hip : row->note));
  finding->subject = row->cuda;
  if (has_equivalent)
    fix_replace(cx->arena,
                add_review_fix(cx, finding, rename_title(cx, row),
                               STR("check that the library is ROCm's, and that the function "
                                   "pointer has the HIP function's type")),
                range, row->hip);
}

/* The file's name may reach the loader through a variable. */
static bool loads_libraries(const Source *source) {
  return source_first_use(source, STR("dlopen")) || source_first_use(source, STR("LoadLibrary")) ||
         source_first_use(source, STR("LoadLibraryA"));
}

static void check_library(RuleContext *cx, TokenId literal, Range range) {
  Str file = path_name(str_range(cx->source->text, range)), rest = file;
  Str stem = str_cut(&rest, '.');
  if (!str_starts_with(stem, STR("lib")) && !str_is(stem, "nvcuda")) return;
  Str link =
      str_is(stem, "nvcuda") ? STR("-lcuda") : str_concat(cx->arena, STR("-l"), str_skip(stem, 3));
  const Mapping *row = find_row(cx->arena, cx->options, link);
  if (!row ||
      !(loads_libraries(cx->source) || is_passed_to(cx, literal, "dlopen dlmopen loadlib openlib")))
    return;
  Str equivalent = row->hip.len ? str_format(cx->arena, "On AMD, load lib%.*s.so.",
                                             STR_ARG(str_skip(row->hip, 2)))
                                : row->note;
  report(cx, SEVERITY_WARNING, range, "This loads NVIDIA's library at run time. %.*s",
         STR_ARG(equivalent));
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const TokenId, string, &source->strings) {
    TokenId id = *string;
    const Token *token = &source->tokens[id];
    if (token->end - token->start > 96) continue;
    Range range = string_contents(source, id);
    Str text = str_range(source->text, range);
    if (text.len < 4 || str_find_char(text, ' ') != STR_NPOS) continue;
    if (str_find_char(text, '.') == STR_NPOS)
      check_symbol(cx, id, range);
    else
      check_library(cx, id, range);
  }
}

const Rule rule_name_in_string = {
    .code = "name-in-string",
    .check = check,
    .trigger_stems = "cu curand nv nccl",
};
