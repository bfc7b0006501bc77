#include "rules/context.h"

/* engine/file_limits.c reports it. */
const Rule rule_file_limit = {
    .code = "file-limit",
    .summary = "The file nests too deeply, or has too many findings, and is left as it is.",
    .explanation =
        "The limits are 10,000 levels of brackets or of `#if`, and 1,000,000 findings. A file "
        "past\n"
        "them is most likely generated: port its generator, and name the file under `exclude`.",
};
