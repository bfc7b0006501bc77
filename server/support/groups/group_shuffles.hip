// A group's shuffles for values of any trivial type, word by word.
#if defined(__HIP__) || defined(__CUDACC__)
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
namespace hipls_cg {
template <class T, class Shuffle> __device__ T by_words(T value, Shuffle shuffle) {
  int words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, (const void *)&value, sizeof value);
  for (int &word : words) word = shuffle(word);
  memcpy((void *)&value, words, sizeof value);
  return value;
}
template <class Group, class T> __device__ T shfl(const Group &group, T value, unsigned rank) {
  return hipls_cg::by_words(value, [&](int word) { return group.shfl(word, rank); });
}
template <class Group, class T> __device__ T shfl_up(const Group &group, T value, unsigned delta) {
  return hipls_cg::by_words(value, [&](int word) { return group.shfl_up(word, delta); });
}
template <class Group, class T> __device__ T shfl_down(const Group &group, T value, unsigned delta) {
  return hipls_cg::by_words(value, [&](int word) { return group.shfl_down(word, delta); });
}
template <class Group, class T> __device__ T shfl_xor(const Group &group, T value, unsigned bits) {
  return hipls_cg::by_words(value, [&](int word) { return group.shfl_xor(word, bits); });
}
} // namespace hipls_cg
#endif
