#include "lsp/features/describe_mapping.h"

#include "model/file_summary.h"

enum { MOST_ORIGINS = 6 };

static void add_fact(Markup *out, bool *is_first, Str text) {
  if (!*is_first) markup_text(out, STR(" · "));
  *is_first = false;
  markup_text(out, text);
}

static void add_whereabouts(Markup *out, const Mapping *row) {
  Arena *arena = out->out.arena;
  bool is_first = true;
  markup_paragraph(out);
  if (row->hip_library.len && !str_is(row->hip_library, "HIP"))
    add_fact(out, &is_first, row->hip_library);
  if (row->header.len && row->kind != MAPPING_HEADER) {
    add_fact(out, &is_first, STR(""));
    markup_code(out, str_format(arena, "<%.*s>", STR_ARG(row->header)));
  }
  if (row->first_seen)
    add_fact(out, &is_first, str_format(arena, "since ROCm %d.%d", VERSION_ARG(row->first_seen)));
  if (str_is(row->source, "announced"))
    add_fact(out, &is_first, STR("announced by AMD, and not confirmed by a released header"));
  if (row->hip_deprecated)
    add_fact(out, &is_first,
             str_format(arena, "deprecated in ROCm %d.%d", VERSION_ARG(row->hip_deprecated)));
  if (row->absent_from)
    add_fact(out, &is_first,
             str_format(arena,
                        mapping_removal_is_announced(row) ? "announced to go in about ROCm %d.%d"
                                                          : "removed in ROCm %d.%d",
                        VERSION_ARG(row->absent_from)));
}

static void add_availability(Markup *out, const Mapping *row, const Options *options) {
  Arena *arena = out->out.arena;
  Availability availability = mapping_availability(row, options->rocm);
  if (availability == AVAILABLE) return;
  markup_paragraph(out);
  markup_text(out, str_format(arena,
                              availability == AVAILABILITY_UNCONFIRMED
                                  ? "It is not confirmed for your target, %s."
                                  : "It cannot be used with your target, %s.",
                              options_rocm_name(arena, options).ptr));
}

static void add_hip_side(Markup *out, const Mapping *row, const Options *options) {
  if (row->hip_signature.len) markup_code_block(out, "cpp", row->hip_signature);
  add_whereabouts(out, row);
  add_availability(out, row, options);
  Str macro = row->macro.len ? row_needed_macro(row, options) : STR("");
  if (macro.len == 0) return;
  markup_paragraph(out);
  markup_prose(out,
               str_format(out->out.arena,
                          "Define `%.*s` before you include HIP's headers. The fix adds that line.",
                          STR_ARG(macro)));
}

static void add_note(Markup *out, const Mapping *row, Str said) {
  markup_paragraph(out);
  if (!str_contains(said, row->note)) markup_prose(out, row->note);
  if (row->fit != FIT_SIGNATURE || row->cuda_signature.len == 0) return;
  markup_paragraph(out);
  markup_text(out, STR("In CUDA:"));
  markup_code_block(out, "cpp", row->cuda_signature);
}

static void add_headline(Markup *out, const Mapping *row) {
  markup_paragraph(out);
  markup_code(out, row->cuda);
  if (row->hip.len == 0) {
    markup_text(out, row->fit == FIT_UNNEEDED ? STR(" is not needed in HIP")
                                              : STR(" has no equivalent in HIP"));
  } else if (str_eq(row->hip, row->cuda)) {
    markup_text(out, STR(" has the same name in HIP"));
  } else {
    markup_text(out, row->fit == FIT_OTHER_API ? STR(" has no direct equivalent; the nearest is ")
                                               : STR(" is "));
    markup_code(out, row->hip);
    if (row->fit != FIT_OTHER_API) markup_text(out, STR(" in HIP"));
  }
}

void describe_cuda_name(Markup *out, const Mapping *row, const Options *options, Str said) {
  if (!str_contains(said, row->hip.len ? row->hip : row->cuda)) add_headline(out, row);
  if (row->hip.len) add_hip_side(out, row, options);
  add_note(out, row, said);
  if (!row->cuda_deprecated && !row->cuda_removed) return;
  markup_paragraph(out);
  Version version = row->cuda_removed ? row->cuda_removed : row->cuda_deprecated;
  markup_text(out, str_format(out->out.arena, "%s in CUDA %d.%d.",
                              row->cuda_removed ? "Removed" : "Deprecated", VERSION_ARG(version)));
}

bool describe_hip_name(Markup *out, Str name, const Options *options) {
  MappingVec rows = mapping_find_by_hip(out->out.arena, options->mappings, name);
  if (rows.len == 0 || str_eq(rows.items[0].cuda, name)) return false;
  size_t shown = rows.len < MOST_ORIGINS ? rows.len : MOST_ORIGINS;
  markup_paragraph(out);
  markup_code(out, name);
  markup_text(out, STR(" is "));
  for (size_t i = 0; i < shown; i++) {
    if (i) markup_text(out, i + 1 == shown ? STR(" or ") : STR(", "));
    markup_code(out, rows.items[i].cuda);
  }
  markup_text(out, STR(" in CUDA"));
  add_hip_side(out, &rows.items[0], options);
  add_note(out, &rows.items[0], STR(""));
  return true;
}
