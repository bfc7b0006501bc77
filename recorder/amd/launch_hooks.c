/* Launches of kernels and of graphs. */
#include "recorder/amd/modules.h"

static void launch(Kernel *kernel, dim3 grid, dim3 block, size_t shared_bytes, hipStream_t stream,
                   void **arguments, void **extra) {
  recorder_begin_launch(&(KernelLaunch){kernel,
                                        {grid.x, grid.y, grid.z},
                                        {block.x, block.y, block.z},
                                        shared_bytes,
                                        stream,
                                        arguments,
                                        extra});
}

HOOK_BOTH(hipLaunchKernel,
          (const void *stub, dim3 grid, dim3 block, void **arguments, size_t bytes,
           hipStream_t stream),
          (stub, grid, block, arguments, bytes, stream),
          launch(registered_kernel(stub), grid, block, bytes, stream, arguments, NULL), NOTHING)
HOOK_BOTH(hipLaunchCooperativeKernel,
          (const void *stub, dim3 grid, dim3 block, void **arguments, unsigned bytes,
           hipStream_t stream),
          (stub, grid, block, arguments, bytes, stream),
          launch(registered_kernel(stub), grid, block, bytes, stream, arguments, NULL), NOTHING)
HOOK(hipExtLaunchKernel,
     (const void *stub, dim3 grid, dim3 block, void **arguments, size_t bytes, hipStream_t stream,
      hipEvent_t start, hipEvent_t stop, int flags),
     (stub, grid, block, arguments, bytes, stream, start, stop, flags),
     launch(registered_kernel(stub), grid, block, bytes, stream, arguments, NULL), NOTHING)
HOOK(hipLaunchKernelExC, (const hipLaunchConfig_t *p, const void *stub, void **arguments),
     (p, stub, arguments),
     p ? launch(registered_kernel(stub), p->gridDim, p->blockDim, p->dynamicSmemBytes, p->stream,
                arguments, NULL)
       : NOTHING,
     NOTHING)

#define SHAPE_PARAMETERS unsigned x, unsigned y, unsigned z, unsigned bx, unsigned by, unsigned bz
#define SHAPE_ARGUMENTS x, y, z, bx, by, bz

static void launch_function(hipFunction_t function, SHAPE_PARAMETERS, size_t shared_bytes,
                            hipStream_t stream, void **arguments, void **extra) {
  launch(module_kernel(function), (dim3){x, y, z}, (dim3){bx, by, bz}, shared_bytes, stream,
         arguments, extra);
}

HOOK(hipModuleLaunchKernel,
     (hipFunction_t function, SHAPE_PARAMETERS, unsigned bytes, hipStream_t stream,
      void **arguments, void **extra),
     (function, SHAPE_ARGUMENTS, bytes, stream, arguments, extra),
     launch_function(function, SHAPE_ARGUMENTS, bytes, stream, arguments, extra), NOTHING)
HOOK(hipModuleLaunchCooperativeKernel,
     (hipFunction_t function, SHAPE_PARAMETERS, unsigned bytes, hipStream_t stream,
      void **arguments),
     (function, SHAPE_ARGUMENTS, bytes, stream, arguments),
     launch_function(function, SHAPE_ARGUMENTS, bytes, stream, arguments, NULL), NOTHING)
HOOK(hipDrvLaunchKernelEx,
     (const HIP_LAUNCH_CONFIG *p, hipFunction_t function, void **arguments, void **extra),
     (p, function, arguments, extra),
     p ? launch_function(function, p->gridDimX, p->gridDimY, p->gridDimZ, p->blockDimX,
                         p->blockDimY, p->blockDimZ, p->sharedMemBytes, p->hStream, arguments,
                         extra)
       : NOTHING,
     NOTHING)

static unsigned blocks_for(unsigned threads, unsigned block) {
  return block ? threads / block + (threads % block != 0) : 0;
}

/* Its grid counts threads. rocBLAS launches with it, and older builds use its C++ name. */
#define EXTENDED_LAUNCH(name)                                                                      \
  HOOK(name,                                                                                       \
       (hipFunction_t function, SHAPE_PARAMETERS, size_t bytes, hipStream_t stream,                \
        void **arguments, void **extra, hipEvent_t start, hipEvent_t stop, uint32_t flags),        \
       (function, SHAPE_ARGUMENTS, bytes, stream, arguments, extra, start, stop, flags),           \
       launch_function(function, blocks_for(x, bx), blocks_for(y, by), blocks_for(z, bz), bx, by,  \
                       bz, bytes, stream, arguments, extra),                                       \
       NOTHING)
EXTENDED_LAUNCH(hipExtModuleLaunchKernel)
// NOLINTNEXTLINE(bugprone-reserved-identifier)
EXTENDED_LAUNCH(
    _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j)

HOOK_BOTH(hipGraphLaunch, (hipGraphExec_t graph, hipStream_t stream), (graph, stream),
          recorder_begin_graph(stream), NOTHING)
HOOK_BOTH(hipStreamBeginCapture, (hipStream_t stream, hipStreamCaptureMode mode), (stream, mode),
          NOTHING, recorder_capture_began(stream))
HOOK(hipStreamBeginCaptureToGraph,
     (hipStream_t stream, hipGraph_t graph, const hipGraphNode_t *nodes,
      const hipGraphEdgeData *edges, size_t count, hipStreamCaptureMode mode),
     (stream, graph, nodes, edges, count, mode), NOTHING, recorder_capture_began(stream))
HOOK_BOTH(hipStreamEndCapture, (hipStream_t stream, hipGraph_t *graph), (stream, graph),
          recorder_capture_ended(stream), NOTHING)
