// CUB's warp-striped arrangement, in which each warp of 32 lanes holds a run of items.
#if defined(__HIP__) || defined(__CUDACC__)
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
__device__ inline int hipls_striped_place(int thread, int item, int items, int lanes = 32) {
  return (thread / lanes * items + item) * lanes + thread % lanes;
}
template <class Source, class T, int Items>
__device__ void hipls_load_warp_striped(int thread, Source from, T (&items)[Items], int valid = 0x7fffffff) {
  for (int i = 0; i < Items; i++)
    if (hipls_striped_place(thread, i, Items) < valid) items[i] = from[hipls_striped_place(thread, i, Items)];
}
template <class Source, class T, int Items, class Default>
__device__ void hipls_load_warp_striped(int thread, Source from, T (&items)[Items], int valid, Default beyond) {
  for (T &item : items) item = beyond;
  hipls_load_warp_striped(thread, from, items, valid);
}
template <class Target, class T, int Items>
__device__ void hipls_store_warp_striped(int thread, Target to, T (&items)[Items], int valid = 0x7fffffff) {
  for (int i = 0; i < Items; i++)
    if (hipls_striped_place(thread, i, Items) < valid) to[hipls_striped_place(thread, i, Items)] = items[i];
}

// CUB's own exchanges keep to a warp's part of the storage, so callers may have no barrier around them.
template <class Exchange, class In, class Out, int Items>
__device__ void hipls_restripe(Exchange &exchange, In (&in)[Items], Out (&out)[Items], bool to_blocked) {
  int threads = blockDim.x * blockDim.y * blockDim.z, lanes = threads < 32 ? threads : 32, places[Items];
  int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z), lane = thread % lanes;
  for (int i = 0; i < Items; i++)
    places[i] = to_blocked ? hipls_striped_place(thread, i, Items, lanes)
                           : (thread - lane + (lane * Items + i) % lanes) * Items + (lane * Items + i) / lanes;
  __syncthreads();
  exchange.ScatterToBlocked(in, out, places);
  __syncthreads();
}
template <class Exchange, class In, class Out> __device__ void hipls_warp_striped_to_blocked(Exchange &&exchange, In &in, Out &out) {
  hipls_restripe(exchange, in, out, true);
}
template <class Exchange, class In, class Out> __device__ void hipls_blocked_to_warp_striped(Exchange &&exchange, In &in, Out &out) {
  hipls_restripe(exchange, in, out, false);
}
template <class Exchange, class Items> __device__ void hipls_warp_striped_to_blocked(Exchange &&exchange, Items &items) {
  hipls_restripe(exchange, items, items, true);
}
template <class Exchange, class Items> __device__ void hipls_blocked_to_warp_striped(Exchange &&exchange, Items &items) {
  hipls_restripe(exchange, items, items, false);
}
#endif
