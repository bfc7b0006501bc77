/* Finds nvcc's flags among words, and respells them. */
#include "buildfiles/toolchain/cxx_standard.h"
#include "buildfiles/toolchain/forwarded_flags.h"
#include "buildfiles/toolchain/nvcc_flag_table.h"
#include "buildfiles/toolchain/toolchain.h"

/* One flag, with its value if that is a word of its own. */
typedef struct {
  const NvccFlag *row;
  const Word *words;
  size_t count;
  Str spelling, value;
  Str quoted_value; /* with the quotes that the shell needs; else empty */
  Str written;      /* the value as the file spells it, with all its quotes */
} Use;

static bool names_nvidia_gpu(Str value) {
  return str_contains(value, STR("sm_")) || str_contains(value, STR("compute_"));
}

static bool is_gencode_value(Str word) {
  return (str_starts_with(word, STR("arch=")) || str_starts_with(word, STR("code="))) &&
         names_nvidia_gpu(word);
}

static Str unquoted(Str text) {
  for (;;) {
    size_t size = text.len >= 4 && text.ptr[0] == '\\' ? 2 : 1;
    if (text.len < 2 * size || !str_in(str_slice(text, size - 1, size), "\" '") ||
        !str_ends_with(text, str_slice(text, 0, size)))
      return text;
    text = str_slice(text, size, text.len - size);
  }
}

/* `row` is NULL unless the words from `at` begin with one of nvcc's flags. */
static Use read_use(const Script *script, const WordVec *words, size_t at, bool is_for_nvcc) {
  const Word *word = &words->items[at];
  Str text = word_text(script, word), rest = text;
  if (script->claimed[word->range.start]) return (Use){0};
  if (is_gencode_value(text))
    return (Use){nvcc_flag_named(STR("gencode"), true, NULL), word, 1, text};
  Str name = flag_name(text), spelling = str_cut(&rest, '=');
  if (name.len == 0) return (Use){0};
  bool is_joined = spelling.len < text.len;
  Str next = at + 1 < words->len ? word_text(script, word + 1) : STR("");
  Str value = unquoted(is_joined ? rest : next);
  Str written = is_joined || next.len == 0 ? rest : script_text(script, word[1].removal);
  if (script->kind != BUILD_MAKE && !is_joined) written = next;
  if (is_for_nvcc && text.len > 2 && text.ptr[1] == 't' && is_digit(text.ptr[2]))
    return (Use){nvcc_flag_named(STR("t"), true, NULL), word, 1, text, str_skip(text, 2)};
  is_for_nvcc |= (str_in(name, "arch code") && names_nvidia_gpu(value)) ||
                 (str_is(spelling, "-x") && str_is(value, "cu"));

  for (const NvccFlag *row = NULL; (row = nvcc_flag_named(name, is_for_nvcc, row));) {
    if (!row->values) return (Use){is_joined ? NULL : row, word, 1, spelling};
    /* A Python expression cannot be respelt, so it stays as an element of its own. */
    if (!is_joined && next.len && word[1].is_expression && nvcc_flag_action(row) != FLAG_FIXED &&
        nvcc_flag_action(row) != FLAG_ARCHITECTURE && nvcc_flag_action(row) != FLAG_BY_HAND)
      return (Use){row, word, 1, spelling};
    if (nvcc_flag_matches(row, value))
      return (Use){row,
                   word,
                   is_joined || next.len == 0 ? 1 : 2,
                   spelling,
                   value,
                   written.len > value.len && script->kind == BUILD_MAKE ? written : STR(""),
                   written};
  }
  return (Use){0};
}

/* At blanks and commas, but not inside $(…) or ${…}, nor in -Wl,a,b. */
static StrVec split_value(Arena *arena, Str value) {
  StrVec parts = {0};
  size_t start = 0, depth = 0;
  for (size_t at = 0; at <= value.len; at++) {
    char c = (char)(at < value.len ? value.ptr[at] : ' ');
    Str part = str_slice(value, start, at);
    if (c == '(' || c == '{' || c == '<') depth++;
    if ((c == ')' || c == '}' || c == '>') && depth) depth--;
    Str head = part;
    bool keeps_commas = c == ',' && str_in(str_cut(&head, ','), "-Wl -Wa -Wp");
    bool is_break = is_blank(c) || is_line_end(c) || c == ';' ||
                    (c == ',' && !keeps_commas && !str_ends_with(part, STR("\\")));
    if (!is_break || (depth && at < value.len)) continue;
    part = str_replace_all(arena, unquoted(part), STR("\\,"), STR(","));
    if (part.len && !str_is(part, "\\")) VEC_PUSH(arena, &parts, part);
    start = at + 1;
  }
  return parts;
}

static void add_words(Arena *arena, StrVec *flags, const char *words) {
  for (Str rest = str_from(words); rest.len;) VEC_PUSH(arena, flags, str_cut(&rest, ' '));
}

typedef struct {
  StrVec flags;
  Str check;
} Respelling;

static const Word *value_word(const Use *use) { return &use->words[use->count - 1]; }

/* The word whose place the new flags take. Python's value may be an f-string, or part of a sum. */
static const Word *target_word(const Script *script, const Use *use) {
  const Word *flag = use->words, *value = value_word(use);
  bool is_plain = value->range.start == value->removal.start + 1 &&
                  value->range.end + 1 == value->removal.end && flag->literal == value->literal;
  return script->kind == BUILD_PYTHON && !is_plain ? value : flag;
}

/* What nvcc receives as the value of -Xcompiler or -Xlinker. */
static Str received_value(const Script *script, const Use *use) {
  Str written = use->written;
  if (use->count == 1 && use->words->is_quoted) {
    char quote = script->text.ptr[use->words->removal.start];
    written = str_format(script->arena, "%c%.*s%c", quote, STR_ARG(written), quote);
  }
  return forwarded_value(script, value_word(use), written,
                         nvcc_flag_action(use->row) == FLAG_FOR_LINKER);
}

static Respelling respell_for_host(Script *script, const Use *use, const FlagContext *context) {
  Arena *arena = script->arena;
  Respelling result = {0};
  StrVec parts = forwarded_flags(arena, received_value(script, use));
  VEC_EACH (const Str, part, &parts) {
    if ((part->ptr[0] == '/' && str_find_last_char(*part, '/') == 0) ||
        str_in(*part, "-MT -MTd -MDd -EHsc -bigobj")) {
      result.check = STR("hipcc takes no MSVC options: add Clang's spelling where one is needed");
    } else if (str_in(*part, "-Ofast -ffast-math -funsafe-math-optimizations")) {
      /* nvcc kept these from the device, whose numbers they would change. */
      add_words(arena, &result.flags,
                str_is(*part, "-Ofast") ? "-O3 -Xarch_host -ffast-math" : "-Xarch_host");
      if (!str_is(*part, "-Ofast")) VEC_PUSH(arena, &result.flags, *part);
    } else if (str_starts_with(*part, STR("-std=")) && raised_dialect(script, *part).len) {
      VEC_PUSH(arena, &result.flags, raised_dialect(script, *part));
    } else {
      bool is_variable = part->ptr[0] == '$' && context->adapt_variable;
      Str adapted = is_variable ? context->adapt_variable(context->self, *part) : *part;
      if (adapted.len == 0)
        result.check =
            STR("the variable joins its flags into one word, and hipcc needs them apart");
      VEC_PUSH(
          arena, &result.flags,
          forwarded_flag_spelling(script, target_word(script, use), adapted.len ? adapted : *part));
    }
  }
  return result;
}

/* Whether nvcc's shell splits the value or removes quotes from it, which Clang would not do. */
static bool needs_second_shell(const Script *script, const Use *use) {
  Str value = received_value(script, use);
  bool is_quoted = use->quoted_value.len || use->words->is_quoted;
  if (script->kind == BUILD_MAKE && !is_quoted && str_eq(value, use->value)) return false;
  StrVec flags = forwarded_flags(script->arena, value);
  return str_contains(value, STR("\"")) || str_contains(value, STR("'")) ||
         (flags.len > 1 && str_contains(value, STR(" ")));
}

static Str respell_for_linker(Script *script, const Use *use) {
  Arena *arena = script->arena;
  if (!needs_second_shell(script, use))
    return str_concat(arena, STR("-Wl,"), use->quoted_value.len ? use->quoted_value : use->value);
  StrVec flags = forwarded_flags(arena, received_value(script, use));
  StrBuf out = {arena};
  strbuf_add(&out, STR("-Wl"));
  VEC_EACH (const Str, flag, &flags) strbuf_format(&out, ",%.*s", STR_ARG(*flag));
  return forwarded_flag_spelling(script, target_word(script, use), strbuf_str(&out));
}

static bool changes_caching(const Use *use) {
  return str_contains(use->value, STR("dlcm")) || str_contains(use->value, STR("load-cache"));
}

static Respelling respell(Script *script, const Use *use, const FlagContext *context) {
  Arena *arena = script->arena;
  const NvccFlag *row = use->row;
  if (nvcc_flag_action(row) == FLAG_FOR_HOST) return respell_for_host(script, use, context);
  Respelling result = {.check = str_from(row->check)};
  StrVec parts = split_value(arena, use->value);
  if (use->quoted_value.len && !str_contains(use->value, STR(","))) {
    parts.len = 0;
    VEC_PUSH(arena, &parts, use->quoted_value);
  }
  if (nvcc_flag_action(row) == FLAG_FIXED) add_words(arena, &result.flags, row->hip.ptr);
  if (nvcc_flag_action(row) == FLAG_JOINS_VALUE)
    VEC_EACH (const Str, part, &parts) {
      const Mapping *library = str_is(row->hip, "-l") ? library_row(script, *part) : NULL;
      bool is_renamed = library && library->hip.len && library->fit != FIT_OTHER_API;
      VEC_PUSH(arena, &result.flags,
               is_renamed ? library->hip : str_concat(arena, row->hip, *part));
    }
  if (nvcc_flag_action(row) == FLAG_FOR_LINKER)
    VEC_PUSH(arena, &result.flags, respell_for_linker(script, use));
  if (changes_caching(use))
    result.check = STR(
        "loads no longer bypass the cache: make those that must see other blocks' stores atomic");
  return result;
}

static bool suits_clang(const Script *script, const Use *use) {
  if (str_is(use->spelling, "-Xlinker"))
    return (use->count == 2 || use->value.len == 0) && !str_contains(use->value, STR(",")) &&
           !needs_second_shell(script, use);
  if (str_eq(use->spelling, use->row->hip)) return !str_is(use->spelling, "-O");
  bool is_joined_form = use->count == 1 && str_ends_with(use->row->hip, STR("=")) &&
                        str_starts_with(use->row->hip, use->spelling);
  return is_joined_form || str_is(use->spelling, "--std");
}

static Str spaced(Arena *arena, const StrVec *flags) {
  StrBuf out = {arena};
  VEC_EACH (const Str, flag, flags)
    strbuf_format(&out, "%s%.*s", out.len ? " " : "", STR_ARG(*flag));
  return strbuf_str(&out);
}

static Range range_of(const Word *words, size_t count) {
  const Word *last = &words[count - 1];
  return (Range){words->range.start,
                 count > 1 && last->is_quoted ? last->removal.end : last->range.end};
}

/* The flag's value is elsewhere, as in a variable that is added later. */
static bool lacks_value(const Use *use) {
  return use->row->values && use->count == 1 && use->value.len == 0;
}

/* A value that names the toolkit is kept in place, so that its own fix applies too. */
static bool respell_around_value(Script *script, Fix *fix, const Use *use, const StrVec *flags) {
  Str text = spaced(script->arena, flags);
  bool crosses_quotes =
      str_contains(script_text(script, range_of(use->words, use->count)), STR("\""));
  Str kept = use->value;
  if (nvcc_flag_action(use->row) == FLAG_FOR_LINKER && !str_ends_with(text, kept))
    kept = str_skip(kept, str_find_last_char(kept, ' ') + 1);
  if (!str_contains_ignoring_case(kept, "cuda") || !str_ends_with(text, kept) ||
      (crosses_quotes && script->kind != BUILD_MAKE) || script->kind == BUILD_PYTHON ||
      (flags->len > 1 && script->kind != BUILD_MAKE))
    return false;
  uint32_t start = (uint32_t)(kept.ptr - script->text.ptr);
  Range value = {start, start + (uint32_t)kept.len};
  text =
      str_replace_all(script->arena, str_slice(text, 0, text.len - kept.len), STR("$"), STR("$$"));
  fix_rewrite(script->arena, fix, range_of(use->words, use->count),
              str_concat(script->arena, text, STR("$0")), &value, 1);
  memset(script->claimed + start, false, kept.len);
  return true;
}

static void replace_use(Script *script, Fix *fix, const Use *use, const StrVec *flags) {
  const Word *target = target_word(script, use);
  bool is_forwarded =
      nvcc_flag_action(use->row) == FLAG_FOR_HOST || nvcc_flag_action(use->row) == FLAG_FOR_LINKER;
  if (target != use->words && flags->len && nvcc_flag_action(use->row) != FLAG_FIXED) {
    words_replace(script, fix, use->words, 1, &(StrVec){0});
    words_replace(script, fix, target, 1, flags);
  } else if (is_forwarded && use->value.len == 0 && target->range.end + 1 < target->removal.end &&
             script->kind == BUILD_PYTHON) {
    fix_replace(script->arena, fix, target->range, STR("")); /* "-Xcompiler=" + flag */
  } else if (is_forwarded && target->is_quoted && flags->len == 1 &&
             has_quote_or_escape(flags->items[0]) &&
             (nvcc_flag_action(use->row) == FLAG_FOR_HOST || needs_second_shell(script, use))) {
    /* The flag brings its own quotes, so the word's must go. */
    fix_replace(script->arena, fix, target->removal, flags->items[0]);
    if (use->count == 2) words_replace(script, fix, target + 1, 1, &(StrVec){0});
  } else {
    words_replace(script, fix, use->words, use->count, flags);
  }
}

/* What the user must do if there can be no fix; else NULL. */
static const char *why_by_hand(const Script *script, const Use *use, const FlagContext *context) {
  FlagAction action = nvcc_flag_action(use->row);
  if (action == FLAG_BY_HAND) return use->row->check;
  bool is_unfinished = lacks_value(use) || str_ends_with(use->value, STR("="));
  if ((lacks_value(use) && action != FLAG_FOR_HOST) ||
      (is_unfinished && context->is_passed_to_function))
    return "find its value, which is set elsewhere, and change both by hand";
  if ((action == FLAG_FOR_HOST || action == FLAG_FOR_LINKER) &&
      forwarded_value_is_cut(script->arena, received_value(script, use)))
    return "close the quote that its value leaves open, or unwrap its flags by hand";
  return NULL;
}

static void check_use(Script *script, const Use *use, const FlagContext *context) {
  Arena *arena = script->arena;
  Range range = range_of(use->words, use->count);
  if (script->leaves_flags && !use->row->check && !changes_caching(use)) {
    script_claim(script, range);
    return;
  }
  const char *by_hand = why_by_hand(script, use, context);
  if (by_hand) {
    Finding *finding =
        script_report(script, &rule_build_flag, SEVERITY_ERROR, range,
                      "%.*s is an nvcc flag, and has no automatic fix here. To port it, %s.",
                      STR_ARG(use->spelling), by_hand);
    finding->subject = use->spelling;
    return;
  }
  Respelling hip = respell(script, use, context);
  Str text = spaced(arena, &hip.flags);
  Str advice = text.len ? str_format(arena, "With hipcc, use %s.", text.ptr)
                        : STR("Remove it, since hipcc needs nothing in its place.");
  if (hip.check.len)
    advice = str_format(arena, "%s Then review the result: %.*s.", advice.ptr, STR_ARG(hip.check));
  Finding *finding = script_report(script, &rule_build_flag, SEVERITY_ERROR, range,
                                   "%.*s is an nvcc flag. %s", STR_ARG(use->spelling), advice.ptr);
  finding->subject = use->spelling;
  Str title = text.len ? str_concat(arena, STR("Replace with "), text)
                       : str_concat(arena, STR("Remove "), use->spelling);
  Fix *fix = script_fix(script, finding, title, hip.check);
  if (!respell_around_value(script, fix, use, &hip.flags))
    replace_use(script, fix, use, &hip.flags);
}

/* Takes the whole run of architecture flags from `at`, and returns its length. */
static size_t check_architectures(Script *script, const WordVec *words, size_t at, Use first,
                                  const FlagContext *context, bool *has_gpus) {
  Arena *arena = script->arena;
  size_t count = first.count;
  while (at + count < words->len) {
    Use next = read_use(script, words, at + count, context->is_for_nvcc);
    if (!next.row || nvcc_flag_action(next.row) != FLAG_ARCHITECTURE) break;
    count += next.count;
  }
  bool is_pytorch = script->kind == BUILD_PYTHON;
  const StrVec *gpus = &script->cx->options->build_gpus;
  StrVec flags = {0};
  if (script->kind == BUILD_MAKE && !*has_gpus)
    VEC_PUSH(arena, &flags, STR("--offload-arch=$(" MAKE_GPUS ")"));
  if (script->kind == BUILD_CMAKE && !*has_gpus)
    VEC_EACH (const Str, gpu, gpus)
      VEC_PUSH(arena, &flags, str_concat(arena, STR("--offload-arch="), *gpu));
  *has_gpus = true;
  Range range = range_of(first.words, count);
  Finding *finding =
      is_pytorch
          ? script_report(script, &rule_build_arch, SEVERITY_ERROR, range,
                          "The build names NVIDIA GPUs. Leave them out on ROCm, where PyTorch "
                          "takes the GPUs from the environment variable PYTORCH_ROCM_ARCH.")
          : script_report(script, &rule_build_arch, SEVERITY_ERROR, range, NAMES_NVIDIA_GPUS,
                          spaced(arena, gpus).ptr);
  finding->subject = first.spelling;
  Str title = flags.len ? str_concat(arena, STR("Replace with "), spaced(arena, &flags))
                        : STR("Remove the NVIDIA GPUs");
  words_replace(script, script_fix(script, finding, title, STR("")), first.words, count, &flags);
  return count;
}

static bool raise_standard(Script *script, const Use *use) {
  Str raised =
      str_is(flag_name(use->spelling), "std") ? raised_dialect(script, use->value) : STR("");
  if (raised.len == 0) return false;
  StrVec flags = {0};
  VEC_PUSH(script->arena, &flags, str_concat(script->arena, STR("-std="), raised));
  replace_use(script, report_old_standard(script, range_of(use->words, use->count), raised), use,
              &flags);
  return true;
}

static void check_other_word(Script *script, const Word *word, bool may_take_value, Map *linked) {
  Str text = word_text(script, word);
  if (str_is(text, "-l") && may_take_value) {
    const Mapping *named = library_row(script, word_text(script, word + 1));
    if (named && named->fit != FIT_UNNEEDED) check_library(script, word + 1, named, "", &(Map){0});
  }
  if (text.len < 3 || text.ptr[0] != '-' || script->claimed[word->range.start]) return;
  const Mapping *row = text.ptr[1] == 'l' ? library_row(script, str_skip(text, 2)) : NULL;
  if (row) check_library(script, word, row, "-l", linked);
  if (text.ptr[1] == 'D' || text.ptr[1] == 'U')
    check_definition(script, (Range){word->range.start + 2, word->range.end});
}

void check_flags(Script *script, const WordVec *words, const FlagContext *context) {
  Map linked = {0};
  bool has_gpus = false;
  for (size_t at = 0; at < words->len;) {
    Use use = read_use(script, words, at, context->is_for_nvcc);
    if (!use.row) {
      check_other_word(script, &words->items[at], context->is_for_nvcc && at + 1 < words->len,
                       &linked);
      at++;
    } else if (nvcc_flag_action(use.row) == FLAG_ARCHITECTURE) {
      at += check_architectures(script, words, at, use, context, &has_gpus);
    } else {
      if (!raise_standard(script, &use) && !suits_clang(script, &use))
        check_use(script, &use, context);
      at += use.count;
    }
  }
}
