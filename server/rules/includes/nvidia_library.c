#include "mappings/lists/nvidia_libraries.h"
#include "rules/context.h"

static void check(RuleContext *cx) {
  bool is_told[COUNT_OF(NVIDIA_LIBRARIES)] = {0};
  for (size_t include = 0; include < cx->file->summary->includes.len; include++) {
    Str name = cx->file->summary->includes.items[include].name;
    for (size_t i = 0; i < COUNT_OF(NVIDIA_LIBRARIES); i++) {
      Str prefix = NVIDIA_LIBRARIES[i].prefix;
      if (!str_starts_with(name, prefix)) continue;
      /* A copy in the tree is still the library, but its own files need not say so. */
      bool is_folder = str_ends_with(prefix, STR("/"));
      if (cx->file->resolved[include] && (!is_folder || str_contains(cx->path, prefix))) continue;
      if (!is_folder && cuda_header(cx->file, include)) continue;
      TokenId header = include_directive(cx->file, include)->operands.first;
      claim(cx, header);
      Range range = token_range(cx->source, header);
      if (is_told[i])
        report(cx, SEVERITY_ERROR, range, "%s is for NVIDIA only", NVIDIA_LIBRARIES[i].library);
      else
        report(cx, SEVERITY_ERROR, range, "%s is for NVIDIA only, and needs a rewrite: %s",
               NVIDIA_LIBRARIES[i].library, NVIDIA_LIBRARIES[i].advice);
      is_told[i] = true;
    }
  }
}

const Rule rule_nvidia_library = {
    .code = "nvidia-library",
    .check = check,
    .trigger_stems = "amgx cu npp nv optix",
};
