#include "buildfiles/toolchain/nvcc_flag_table.h"

#define APPROXIMATE_DIVISION "-fno-hip-fp32-correctly-rounded-divide-sqrt"
#define FLUSH_DENORMALS "-fgpu-flush-denormals-to-zero"
#define DEVICE_ONLY "--cuda-device-only -c"

static const NvccFlag FLAGS[] = {
    {"gencode generate-code gpu-architecture gpu-code", "arch code", "*", "",
     "Names the NVIDIA GPUs to compile for. AMD code objects run on exactly the GPUs that "
     "`--offload-arch` names: there is no PTX to compile at run time.",
     .action = FLAG_ARCHITECTURE},
    {"Xcompiler compiler-options", "", "*", "",
     "Hands flags to the host compiler. Clang compiles both sides, and takes them as they are.",
     .action = FLAG_FOR_HOST},
    {"linker-options", "Xlinker", "*", "", "Hands comma-separated flags to the linker.",
     .action = FLAG_FOR_LINKER},

    {"use_fast_math use-fast-math", "", NULL,
     "-fgpu-approx-transcendentals " FLUSH_DENORMALS " " APPROXIMATE_DIVISION,
     "Allows approximate functions, division and square roots on the device, and flushes "
     "denormals. Clang's `-ffast-math` goes further, and changes host code too."},
    {"ftz", "", "true 1", FLUSH_DENORMALS, "Flushes single-precision denormals to zero."},
    {"ftz", "", "false 0", "", "Keeps single-precision denormals, as Clang does unasked."},
    {"fmad", "", "false 0", "-ffp-contract=off", "Keeps multiplications and additions unfused."},
    {"fmad", "", "true 1", "", "Fuses multiplications and additions, as Clang does unasked."},
    {"prec-div prec-sqrt", "", "false 0", APPROXIMATE_DIVISION,
     "Allows approximate results. Clang has one flag for division and square roots."},
    {"prec-div prec-sqrt", "", "true 1", "", "Rounds correctly, as Clang does unasked."},
    {"ftz fmad prec-div prec-sqrt", "", "*", NULL, "Sets the precision of device code.",
     "choose among " FLUSH_DENORMALS ", -ffp-contract=off and " APPROXIMATE_DIVISION},

    {"rdc relocatable-device-code", "", "true 1", "-fgpu-rdc",
     "Lets device code call into other files. Clang needs the flag when it links, too."},
    {"rdc relocatable-device-code", "", "false 0", "", "Keeps each file's device code to itself."},
    {"rdc relocatable-device-code", "", "*", NULL, "Lets device code call into other files.",
     "use -fgpu-rdc where it is true"},
    {"device-c", "dc", NULL, "-fgpu-rdc -c",
     "Compiles device code that may call into other files."},
    {"device-w", "dw", NULL, "-c", "Compiles device code that stays within its file."},
    {"dlink device-link", "", NULL, "-fgpu-rdc --hip-link -r",
     "Links the device code of several objects. Clang's result holds their host code as well.",
     "link this object in place of those that it is made from, not beside them"},
    {"fatbin cubin", "", NULL, DEVICE_ONLY, "Writes device code for the module API to load."},
    {"ptx", "", NULL, DEVICE_ONLY, "Writes PTX, which AMD GPUs cannot load.",
     "the output is now a code object: read it as binary, and load it with hipModuleLoad"},
    {"optix-ir", "", NULL, NULL, "Writes code for OptiX.", "AMD's ray tracing library is HIP RT"},
    {"", "lib", NULL, "--emit-static-lib", "Archives the objects into a static library."},
    {"", "run", NULL, NULL, "Runs the program that it builds.", "run it in a step of its own"},
    {"odir output-directory", "", "*", NULL, "Names the folder of the output.",
     "name the output with -o"},
    {"options-file optf", "", "*", NULL, "Reads more flags from a file.",
     "port that file's flags, and pass it as @FILE"},

    {"", "x", "cu", "-x hip", "Compiles any file as CUDA."},
    {"default-stream", "", "per-thread", "-fgpu-default-stream=per-thread",
     "Gives each host thread its own default stream."},
    {"default-stream", "", "legacy null", "", "Shares one default stream, as Clang does unasked."},
    {"lineinfo generate-line-info", "", NULL, "-gline-tables-only",
     "Keeps line numbers for profilers."},
    {"device-debug", "G", NULL, "-g",
     "Writes debug information for device code. Add `-O0` to step through it as well."},
    {"res-usage resource-usage", "", NULL, "-Rpass-analysis=kernel-resource-usage",
     "Prints the registers and memory that each kernel uses."},
    {"", "keep", NULL, "-save-temps", "Keeps intermediate files."},

    {"", "std", "*", "-std=", "Picks the C++ standard.", .action = FLAG_JOINS_VALUE},
    {"", "optimize", "*", "-O", "Sets how much to optimise.", .action = FLAG_JOINS_VALUE},
    {"", "include-path", "*", "-I", "Adds folders of headers.", .action = FLAG_JOINS_VALUE},
    {"", "system-include", "*", "-isystem", "Adds folders of headers.", .action = FLAG_JOINS_VALUE},
    {"", "library-path", "*", "-L", "Adds folders of libraries.", .action = FLAG_JOINS_VALUE},
    {"", "output-file", "*", "-o", "Names the output.", .action = FLAG_JOINS_VALUE},
    {"", "pre-include", "*", "--include=", "Includes headers first.", .action = FLAG_JOINS_VALUE},

    {"expt-relaxed-constexpr expt-extended-lambda extended-lambda", "", NULL, "",
     "Allows C++ in device code that Clang always allows."},
    {"ccbin compiler-bindir", "", "*", "", "Names the host compiler. Clang is its own."},
    {"allow-unsupported-compiler forward-unknown-to-host-compiler forward-unknown-to-host-linker "
     "forward-unknown-opts use-local-env no-host-device-initializer-list nodlink no-device-link",
     "", NULL, "", "Steers how nvcc calls other programs. Clang needs no such help."},
    {"cudart cudadevrt", "", "*", "", "Picks the static or shared runtime. HIP's is shared."},
    {"Xptxas ptxas-options", "", "*", "",
     "Hands flags to the PTX assembler, which AMD builds lack."},
    {"maxrregcount", "", "*", "",
     "Limits the registers of each thread. On AMD, tune that with `__launch_bounds__`."},
    {"Xcudafe diag-suppress diag_suppress diag-warn diag-error", "", "*", "",
     "Tunes nvcc's diagnostics, whose names and numbers Clang does not know."},
    {"", "Werror",
     "all-warnings cross-execution-space-call reorder default-stream-launch "
     "missing-launch-bounds ext-lambda-captures-this deprecated-declarations",
     "", "Makes nvcc's warnings errors. Clang has other warnings; its flag is a plain `-Werror`."},
    {"Wno-deprecated-gpu-targets Wext-lambda-captures-this Wdefault-stream-launch "
     "Wmissing-launch-bounds display-error-number source-in-ptx src-in-ptx",
     "", NULL, "", "Tunes what nvcc prints."},
    {"Xnvlink nvlink-options Xfatbin Xcicc compress-mode split-compile keep-dir "
     "static-global-template-stub device-entity-has-hidden-visibility",
     "threads t machine", "*", "", "Tunes a step of nvcc's that Clang does not have."},
    {"dlto dlink-time-opt extra-device-vectorization no-compress device-int128", "restrict", NULL,
     "", "Tunes NVIDIA's code generator, and changes no result."},
};

const NvccFlag *nvcc_flag_named(Str name, bool is_for_nvcc, const NvccFlag *after) {
  for (const NvccFlag *row = after ? after + 1 : FLAGS; name.len && row < FLAGS + COUNT_OF(FLAGS);
       row++)
    if (str_in(name, row->names) || (is_for_nvcc && str_in(name, row->shared_names))) return row;
  return NULL;
}

Str flag_name(Str word) {
  if (!str_starts_with(word, STR("-"))) return STR("");
  word = str_skip(word, str_starts_with(word, STR("--")) ? 2 : 1);
  return str_cut(&word, '=');
}
