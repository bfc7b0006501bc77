// The runner has no graphs, so this is recorded twice on an NVIDIA GPU: without its fault, and
// with.
#include "programs.cuh"

__global__ void add_step(int *data) { data[thread_index()] += FAULT(1, 1 + (thread_index() == 9)); }

int main() {
  int *data = prepared<int>(128);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  add_step<<<1, 128, 0, stream>>>(data);
  scale<<<1, 128, 0, stream>>>(data, 2, 128);
  if (cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&ready, graph, 0)) return 1;
  for (int round = 0; round < 2; round++) cudaGraphLaunch(ready, stream);
  download(data, 128);
  return cudaDeviceSynchronize();
}
