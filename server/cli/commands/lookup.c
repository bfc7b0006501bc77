#include "cli/inputs.h"
#include "protocol/json_writer.h"
#include "report/keywords.h"

enum { MOST_SUGGESTIONS = 5 };

static Str version_text(Arena *arena, Version version) {
  return version ? str_format(arena, "%d.%d", VERSION_ARG(version)) : STR("");
}

static void add_line(StrBuf *out, const char *label, Str text) {
  if (text.len) strbuf_format(out, "  %-10s%.*s\n", label, STR_ARG(text));
}

static Str rocm_history(Arena *arena, const Mapping *row, RocmTarget target) {
  static const char *const VERDICTS[] = {[AVAILABILITY_UNCONFIRMED] = "not confirmed for",
                                         [AVAILABLE_LATER] = "not in",
                                         [AVAILABLE_EARLIER] = "not to be used for"};
  StrBuf out = {arena};
  if (row->first_seen) strbuf_format(&out, "; since %d.%d", VERSION_ARG(row->first_seen));
  if (row->hip_deprecated)
    strbuf_format(&out, "; deprecated in %d.%d", VERSION_ARG(row->hip_deprecated));
  if (row->absent_from)
    strbuf_format(&out,
                  mapping_removal_is_announced(row) ? "; announced to go in about %d.%d"
                                                    : "; gone from %d.%d",
                  VERSION_ARG(row->absent_from));
  Availability availability = mapping_availability(row, target);
  if (availability != AVAILABLE && availability != AVAILABLE_NEVER)
    strbuf_format(&out, "; %s your ROCm (%d.%d%s)", VERDICTS[availability],
                  VERSION_ARG(target.version), target.and_later ? " and later" : "");
  return str_skip(strbuf_str(&out), out.len ? 2 : 0);
}

static Str cuda_history(Arena *arena, const Mapping *row) {
  StrBuf out = {arena};
  if (row->cuda_deprecated)
    strbuf_format(&out, "; deprecated in %d.%d", VERSION_ARG(row->cuda_deprecated));
  if (row->cuda_removed) strbuf_format(&out, "; gone from %d.%d", VERSION_ARG(row->cuda_removed));
  return str_skip(strbuf_str(&out), out.len ? 2 : 0);
}

static Str evidence(const Mapping *row) {
  if (row->verified) return STR("verified: it compiles against ROCm's headers");
  if (str_is(row->source, "headers"))
    return row->hip.len ? STR("ROCm's headers declare it")
                        : STR("ROCm's headers have no equivalent");
  if (str_is(row->source, "announced"))
    return STR("AMD's changelog or sources; no released header has confirmed it");
  if (str_is(row->source, SOURCE_INSTALLED)) return STR("the headers of your ROCm");
  if (str_is(row->source, "published")) return STR("AMD's published tables; not verified");
  if (str_is(row->source, "hipify")) return STR("hipify-perl; not verified");
  return str_is(row->source, "project") ? STR("the project's own table")
                                        : STR("curated; not verified");
}

static Str outcome(Arena *arena, const Mapping *row) {
  if (row->fit == FIT_UNNEEDED) return STR("not needed");
  if (!row->hip.len) return STR("no equivalent");
  if (row->fit == FIT_OTHER_API)
    return str_concat(arena, row->hip, STR(" (the nearest, in another API)"));
  return str_eq(row->cuda, row->hip) ? str_concat(arena, row->hip, STR(" (the same)")) : row->hip;
}

static void add_headline(StrBuf *out, const Mapping *row) {
  Str result = outcome(out->arena, row);
  strbuf_format(out, "%.*s -> %.*s\n", STR_ARG(row->cuda), STR_ARG(result));
}

static void add_details(StrBuf *out, const Mapping *row, RocmTarget target) {
  Arena *arena = out->arena;
  Str libraries = row->hip.len ? str_format(arena, "%.*s to %.*s", STR_ARG(row->library),
                                            STR_ARG(row->hip_library))
                               : row->library;
  add_line(
      out, "kind",
      str_format(arena, "%.*s, %.*s", STR_ARG(mapping_kind_name(row->kind)), STR_ARG(libraries)));
  add_line(out, "CUDA", row->cuda_signature);
  add_line(out, "HIP", row->hip_signature);
  add_line(out, "note", row->note);
  add_line(out, "include", row->header);
  if (row->macro.len && row->macro_until)
    add_line(out, "define",
             str_format(arena, "%.*s, before ROCm %d.%d", STR_ARG(row->macro),
                        VERSION_ARG(row->macro_until)));
  else
    add_line(out, "define", row->macro);
  add_line(out, "roc name", str_eq(row->roc, row->hip) ? STR("") : row->roc);
  add_line(out, "in ROCm", rocm_history(arena, row, target));
  add_line(out, "in CUDA", cuda_history(arena, row));
  add_line(out, "source", evidence(row));
}

/* Every key is always there, so a missing value is null. */
static void put_text(JsonWriter *out, const char *key, Str text) {
  if (text.len)
    put_string(out, key, text);
  else
    put_raw(out, key, STR("null"));
}

static void put_version(JsonWriter *out, const char *key, Version version) {
  put_text(out, key, version_text(out->text.arena, version));
}

static void put_row(JsonWriter *out, const Mapping *row, RocmTarget target) {
  static const char *const AVAILABILITIES[] = {[AVAILABLE] = "available",
                                               [AVAILABILITY_UNCONFIRMED] = "unconfirmed",
                                               [AVAILABLE_LATER] = "later",
                                               [AVAILABLE_EARLIER] = "earlier",
                                               [AVAILABLE_NEVER] = "never"};
  begin_object(out, NULL);
  put_text(out, "cuda", row->cuda);
  put_text(out, "hip", row->hip);
  put_text(out, "roc", row->roc);
  put_text(out, "kind", mapping_kind_name(row->kind));
  put_text(out, "fit",
           row->hip.len || row->fit == FIT_UNNEEDED ? mapping_fit_name(row->fit) : STR(""));
  put_text(out, "availability", str_from(AVAILABILITIES[mapping_availability(row, target)]));
  put_text(out, "library", row->library);
  put_text(out, "hipLibrary", row->hip_library);
  put_text(out, "note", row->note);
  put_text(out, "header", row->header);
  put_text(out, "macro", row->macro);
  put_version(out, "macroUntil", row->macro_until);
  put_text(out, "cudaSignature", row->cuda_signature);
  put_text(out, "hipSignature", row->hip_signature);
  put_text(out, "mismatch", row->mismatch);
  put_version(out, "absentUntil", row->absent_until);
  put_version(out, "firstSeen", row->first_seen);
  put_version(out, "lastSeen", row->last_seen);
  put_version(out, "absentFrom", row->absent_from);
  put_version(out, "hipDeprecated", row->hip_deprecated);
  put_version(out, "cudaDeprecated", row->cuda_deprecated);
  put_version(out, "cudaRemoved", row->cuda_removed);
  put_text(out, "source", row->source);
  put_bool(out, "verified", row->verified);
  end_object(out);
}

static Str as_json(Arena *arena, const MappingVec *rows, RocmTarget target) {
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  put_int(&out, "version", 1);
  put_version(&out, "rocm", target.version);
  put_bool(&out, "andLater", target.and_later);
  begin_array(&out, "mappings");
  VEC_EACH (const Mapping, row, rows) put_row(&out, row, target);
  end_array(&out);
  end_object(&out);
  strbuf_add_char(&out.text, '\n');
  return json_written(&out);
}

static Str as_text(Arena *arena, const MappingVec *rows, RocmTarget target, bool in_detail) {
  StrBuf out = {arena};
  VEC_EACH (const Mapping, row, rows) {
    if (in_detail && row != rows->items) strbuf_add_char(&out, '\n');
    add_headline(&out, row);
    if (in_detail) add_details(&out, row, target);
  }
  return strbuf_str(&out);
}

/* As it is copied out of source: `cudaMalloc()`, `<cuda.h>`, `::cub`. */
static Str bare_name(Str typed) {
  Str name = str_trim(typed);
  name = str_trim(str_cut(&name, '('));
  if (name.len > 2 && (name.ptr[0] == '<' || name.ptr[0] == '"'))
    name = str_slice(name, 1, name.len - 1);
  return str_skip(name, str_starts_with(name, STR("::")) ? 2 : 0);
}

static MappingVec rows_named(Arena *arena, const Options *options, Str name) {
  MappingVec rows = {0};
  Mapping row;
  if (mapping_find_for(options->mappings, name, options->rocm, &row)) {
    VEC_PUSH(arena, &rows, row);
    return rows;
  }
  rows = mapping_find_by_hip(arena, options->mappings, name);
  /* A word that begins with a dash is read as a flag, so `cublas` also means -lcublas. */
  if (rows.len || str_starts_with(name, STR("-l"))) return rows;
  return rows_named(arena, options, str_concat(arena, STR("-l"), name));
}

static int complain_of(Arena *arena, const MappingTable *table, Str name) {
  if (mapping_is_exempt(table, name))
    return complain("%.*s is listed under \"exempt\" in the project's settings", STR_ARG(name));
  if (is_same_keyword_in_hip(name))
    return complain("%.*s is the same in HIP, so it has no entry", STR_ARG(name));
  StrVec near = mapping_near_misses(arena, table, name, MOST_SUGGESTIONS);
  StrBuf advice = {arena};
  VEC_EACH (const Str, other, &near)
    strbuf_format(&advice, "%s%.*s", other == near.items ? "; did you mean " : ", ",
                  STR_ARG(*other));
  return complain("hipls does not know the name \"%.*s\"%s%s", STR_ARG(name),
                  strbuf_str(&advice).ptr, near.len ? "?" : "");
}

static int run(Invocation *invocation) {
  Arena *arena = invocation->arena;
  bool wants_all = flag_given(invocation, "--all");
  if (wants_all == (invocation->operands.len > 0))
    return complain("lookup takes either names or --all; try `hipls lookup cudaMalloc`");
  const Settings *settings = settings_here(invocation);
  if (!settings) return EXIT_BAD_USE;
  const Options *options = &settings->options;

  int status = EXIT_DONE;
  MappingVec rows =
      wants_all ? mapping_all(arena, options->mappings, options->rocm) : (MappingVec){0};
  VEC_EACH (const Str, operand, &invocation->operands) {
    MappingVec found = rows_named(arena, options, bare_name(*operand));
    if (!found.len) status = complain_of(arena, options->mappings, bare_name(*operand));
    VEC_EACH (const Mapping, row, &found) VEC_PUSH(arena, &rows, *row);
  }
  bool wants_json = str_is(flag_value(invocation, "--format", "text"), "json");
  print_out(wants_json ? as_json(arena, &rows, options->rocm)
                       : as_text(arena, &rows, options->rocm, !wants_all));
  return status;
}

static const Flag FLAGS[] = {
    {"--all", FLAG_SWITCH, NULL, "print every name that hipls knows"},
    {"--format", FLAG_VALUE, "text|json", "how to print the names (default: text)"},
    {0},
};

const Command command_lookup = {
    "lookup", "NAME...", "Show the HIP equivalent of a CUDA name, or the reverse.", FLAGS, run};
