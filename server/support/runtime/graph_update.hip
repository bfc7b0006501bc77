// CUDA 12's cudaGraphExecUpdate, which gives its result in a struct. HIP names only one node.
#include <hip/hip_runtime_api.h>
typedef struct {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode, errorFromNode;
} hipls_graph_update_info;
static inline hipError_t hipls_graph_update(hipGraphExec_t exec, hipGraph_t graph,
                                            hipls_graph_update_info *info) {
  hipls_graph_update_info found = {hipGraphExecUpdateError, NULL, NULL};
  hipError_t status = hipGraphExecUpdate(exec, graph, &found.errorNode, &found.result);
  if (info) *info = found;
  return status;
}
