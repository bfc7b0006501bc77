#include "rules/context.h"

static const struct {
  Str prefix;
  const char *library, *advice;
} LIBRARIES[] = {
    {STR_INIT("cutlass/"), "CUTLASS",
     "AMD's counterpart is Composable Kernel; for plain products, use hipBLASLt"},
    {STR_INIT("cute/"), "CuTe", "AMD's counterpart is Composable Kernel's ck_tile"},
    {STR_INIT("optix"), "OptiX", "AMD's counterpart is HIP RT"},
    {STR_INIT("NvInfer"), "TensorRT", "AMD's counterpart is MIGraphX"},
    {STR_INIT("NvOnnx"), "TensorRT", "AMD's counterpart is MIGraphX"},
    {STR_INIT("npp"), "NPP", "AMD's counterpart is RPP"},
    {STR_INIT("nvjpeg"), "nvJPEG", "AMD's counterpart is rocJPEG"},
    {STR_INIT("cupti"), "CUPTI", "AMD's counterpart is rocprofiler-sdk"},
    {STR_INIT("nvshmem"), "NVSHMEM", "AMD's counterpart is rocSHMEM"},
    {STR_INIT("amgx_"), "AmgX", "AMD's counterpart is rocALUTION"},
    {STR_INIT("nvcuvid"), "NVDEC", "AMD's counterpart is rocDecode"},
    {STR_INIT("nvEncodeAPI"), "NVENC", "AMD's counterpart is AMF"},
    {STR_INIT("nvcomp"), "nvCOMP", "AMD's counterpart is hipCOMP"},
    {STR_INIT("cudnn_frontend"), "cuDNN's front end", "AMD's counterpart is MIOpen"},
    {STR_INIT("cufftdx"), "cuFFTDx", "call hipFFT from the host instead"},
    {STR_INIT("cublasdx"), "cuBLASDx", "AMD's nearest is rocWMMA"},
    {STR_INIT("nvsci"), "NvSci", "share memory and semaphores through Vulkan instead"},
    {STR_INIT("nvmedia"), "NvMedia", "AMD's nearest are rocDecode and VA-API"},
    {STR_INIT("cudla"), "cuDLA", "it drives hardware that AMD's GPUs do not have"},
};

static void check(RuleContext *cx) {
  bool is_told[COUNT_OF(LIBRARIES)] = {0};
  for (size_t include = 0; include < cx->file->summary->includes.len; include++) {
    Str name = cx->file->summary->includes.items[include].name;
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
      Str prefix = LIBRARIES[i].prefix;
      if (!str_starts_with(name, prefix)) continue;
      /* A copy in the tree is still the library, but its own files need not say so. */
      bool is_folder = str_ends_with(prefix, STR("/"));
      if (cx->file->resolved[include] && (!is_folder || str_contains(cx->path, prefix))) continue;
      if (!is_folder && cuda_header(cx->file, include)) continue;
      TokenId header = include_directive(cx->file, include)->operands.first;
      claim(cx, header);
      Range range = token_range(cx->source, header);
      if (is_told[i])
        report(cx, SEVERITY_ERROR, range, "%s is for NVIDIA only", LIBRARIES[i].library);
      else
        report(cx, SEVERITY_ERROR, range, "%s is for NVIDIA only, and needs a rewrite: %s",
               LIBRARIES[i].library, LIBRARIES[i].advice);
      is_told[i] = true;
    }
  }
}

const Rule rule_nvidia_library = {
    .code = "nvidia-library",
    .check = check,
};
