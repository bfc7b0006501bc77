/* The pages of the findings that come from the compiler: server/compiler reports them. */
#include "edits/rule.h"

#define FROM_THE_PREVIEW "\n\nIt comes from the HIP preview in an editor, and from `--verify`."

const Rule rule_hip_compile = {
    .code = "hip-compile",
    .summary = "Clang refuses the ported code, and no rule knows why.",
    .explanation =
        "hipls ports the file and its headers in memory, and parses that as HIP. The message is\n"
        "Clang's, about the ported text, so it may use HIP's names. An error in a header stands "
        "on\n"
        "the `#include` that leads there. Clang's own fix-its are offered as quick "
        "fixes." FROM_THE_PREVIEW,
};

const Rule rule_missing_header = {
    .code = "missing-header",
    .summary = "The compiler cannot find an included file.",
    .explanation =
        "If the header is in the project, the fix adds its folder to `includePaths`. If it is one "
        "of\n"
        "ROCm's, the message names the package. Later errors are held back, as most would only\n"
        "follow from this one." FROM_THE_PREVIEW,
};

const Rule rule_missing_define = {
    .code = "missing-define",
    .summary = "The file needs a macro that its flags do not define.",
    .explanation = "A name that the file uses is declared under an `#ifdef`, or nowhere at all. "
                   "The fix adds the\n"
                   "macro to `defines`. The rest of the file is checked as if it were defined. "
                   "Where hipls has no\n"
                   "flags and the project's build files pass the macro, it is taken for granted, "
                   "with a hint." FROM_THE_PREVIEW,
};

const Rule rule_macro_clash = {
    .code = "macro-clash",
    .summary = "A macro replaces a template parameter or another name in a header.",
    .explanation =
        "HIP's headers are templates with short names such as `N` and `T`, so `-DN=64` can break "
        "them\n"
        "where CUDA's survived. Give the macro a longer name. On an `#include`, the fix hides the\n"
        "macro from that header with `push_macro`." FROM_THE_PREVIEW,
};

const Rule rule_shadowed_header = {
    .code = "shadowed-header",
    .summary = "A header of the project's is found in place of a toolkit's or the system's.",
    .explanation =
        "A folder given with `-I` is searched first, also for ROCm's own includes. Rename the "
        "header,\n"
        "or pass its folder with `-iquote`, which serves quoted includes alone. A copy of "
        "NVIDIA's\n"
        "Thrust must leave the include path, so that rocThrust is found." FROM_THE_PREVIEW,
};

const Rule rule_void_pointer = {
    .code = "void-pointer",
    .summary = "C code leaves the conversion of a `void *` implicit, and HIP is C++.",
    .explanation =
        "`float *p = calloc(n, 4);` is C, but not C++. The fix adds the cast." FROM_THE_PREVIEW,
};

const Rule rule_old_template = {
    .code = "old-template",
    .summary = "Clang finds a fault in a template that nvcc never looked at.",
    .explanation = "From release 19, Clang refuses `x.template f()` without template arguments, "
                   "and a member that\n"
                   "a class template lacks, even in a function that nothing calls. Old copies of "
                   "libraries often\n"
                   "have both. The fix removes the keyword; a newer release of the library is the "
                   "better cure." FROM_THE_PREVIEW,
};

const Rule rule_merged_names = {
    .code = "merged-names",
    .summary = "Two overloads or `case` labels become one in HIP.",
    .explanation = "HIP has one API where CUDA has two: `CUresult` and `cudaError_t` are both "
                   "`hipError_t`. The fix\n"
                   "keeps the second overload or label for NVIDIA alone. Check that the first "
                   "serves both." FROM_THE_PREVIEW,
};

const Rule rule_narrowed_mask = {
    .code = "narrowed-mask",
    .summary = "A mask of 64 lanes is converted to a 32-bit integer.",
    .explanation = "The compiler knows the type of the variable, member or parameter that takes "
                   "the mask. Make it\n"
                   "`unsigned long long`, and count its bits with `__popcll`." FROM_THE_PREVIEW,
};

const Rule rule_own_name = {
    .code = "own-name",
    .summary = "A name that looks like CUDA's is the project's, as only the compiler can tell.",
    .explanation = "An inherited method called `cudaFree` is one. `hipls port --verify` leaves "
                   "such a name alone. A\n"
                   "port without the compiler renames it, unless the line has `// "
                   "hipls-ignore`." FROM_THE_PREVIEW,
};

const Rule rule_compile_flags = {
    .code = "compile-flags",
    .summary = "The compile database or one of its response files cannot be read.",
    .explanation = "hipls goes on with the flags that it has or can infer, so other findings of "
                   "the compiler's may\n"
                   "be false. Generate `compile_commands.json` again." FROM_THE_PREVIEW,
};

const Rule rule_parse_limit = {
    .code = "parse-limit",
    .summary = "The compiler crashed on the file, or took too much time or memory.",
    .explanation =
        "The rules' findings stand, but the compiler's are missing. The settings `timeLimit` and\n"
        "`memoryBudget` raise the limits. The file is tried again when it "
        "changes." FROM_THE_PREVIEW,
};
