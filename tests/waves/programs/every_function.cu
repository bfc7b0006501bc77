// Each function, with every width, random lanes and masks, and values of each size.
#include <buffer.h>

__device__ void mix(unsigned &digest, unsigned long long value) {
  digest = (digest ^ unsigned(value) ^ unsigned(value >> 32) * 3) * 16777619u;
}

template <class T> __device__ void shuffles(unsigned &digest, T value, int from, int width) {
  mix(digest, __shfl_sync(0xffffffff, value, from, width));
  mix(digest, __shfl_up_sync(0xffffffff, value, from, width));
  mix(digest, __shfl_down_sync(0xffffffff, value, from, width));
  mix(digest, __shfl_xor_sync(0xffffffff, value, from, width));
  mix(digest, sizeof __shfl_sync(0xffffffff, value, 0));
}

__device__ void collectives(unsigned &digest, unsigned mask, int value) {
  int agree;
  mix(digest, __ballot_sync(mask, value & 1));
  mix(digest, __any_sync(mask, value % 16 == 0) + 2 * __all_sync(mask, value % 16));
  mix(digest, __uni_sync(mask, value % 16 == 0));
  mix(digest, __match_any_sync(mask, value & 3));
  mix(digest, __match_any_sync(mask, (long long)(value & 1) << 40));
  mix(digest, __match_any_sync(mask, value & 2 ? 0.0f : -0.0f));
  mix(digest, __match_all_sync(mask, int(value % 16 == 0), &agree));
  mix(digest, agree);
  mix(digest, __reduce_add_sync(mask, value));
  mix(digest, __reduce_min_sync(mask, value));
  mix(digest, __reduce_max_sync(mask, value));
  mix(digest, __reduce_add_sync(mask, unsigned(value)));
  mix(digest, __reduce_min_sync(mask, unsigned(value)));
  mix(digest, __reduce_max_sync(mask, unsigned(value)));
  mix(digest, __reduce_and_sync(mask, unsigned(value) | 0xff0));
  mix(digest, __reduce_or_sync(mask, unsigned(value) & 0x10101));
  mix(digest, __reduce_xor_sync(mask, unsigned(value)));
}

__global__ void exercise(const unsigned *random, unsigned *out) {
  unsigned bits = random[threadIdx.x] * 2654435761u, digest = 0;
  for (int width = 1; width <= 32; width *= 2) {
    int from = int(random[width * 128 + threadIdx.x] % 80) - 8;
    shuffles(digest, bits, from, width);
    shuffles(digest, short(bits), from / 4, width);
    shuffles(digest, bits * 12345.0, from / 8, width);
  }
  collectives(digest, 0xffffffff, int(bits));
  collectives(digest, __match_any_sync(0xffffffff, bits >> 30), int(bits));
  unsigned some = __ballot_sync(0xffffffff, bits >> 8 & 1);
  if (bits >> 8 & 1) collectives(digest, some, int(bits));
  out[threadIdx.x] = digest;
}

int main() {
  Buffer<unsigned> random(33 * 128, 1 << 24), out(128);
  exercise<<<1, 128>>>(random, out);
  out.print();
}
