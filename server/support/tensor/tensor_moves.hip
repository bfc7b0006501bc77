#include "device/shared_address.hip"
#include "tensor/tensor_lanes.hip"
// ldmatrix, stmatrix and movmatrix, for tiles of 8 by 8 elements of 16 bits. Lane 8 * tile + row gives that row's address.
#if defined(__HIP__)
namespace hipls_tensor {
typedef unsigned __attribute__((may_alias)) any_word;
typedef unsigned short __attribute__((may_alias)) any_half;
HIPLS_TENSOR void *row_of(const void *own, unsigned tile, unsigned row) {
  return hipls_shared_pointer(pull_in_warp((unsigned)(uintptr_t)own, tile * 8 + row));
}
HIPLS_TENSOR any_word &in_row(const void *own, unsigned tile) {
  return ((any_word *)row_of(own, tile, lane() / 4))[lane() % 4];
}
HIPLS_TENSOR any_half &in_column(const void *own, unsigned tile, unsigned i) {
  return ((any_half *)row_of(own, tile, lane() % 4 * 2 + i))[lane() / 4];
}
template <int Count, bool Transposes> HIPLS_TENSOR words<unsigned, Count> ldmatrix(const void *row) {
  words<unsigned, Count> tiles;
  order_lanes();
  HIPLS_EACH(i, Count)
    tiles.at[i] = Transposes ? in_column(row, i, 0) | (unsigned)in_column(row, i, 1) << 16 : in_row(row, i);
  order_lanes();
  return tiles;
}
template <int Count, bool Transposes> HIPLS_TENSOR void stmatrix(void *row, const unsigned (&tiles)[Count]) {
  order_lanes();
  HIPLS_EACH(i, Count) {
    if (Transposes)
      in_column(row, i, 0) = tiles[i], in_column(row, i, 1) = tiles[i] >> 16;
    else
      in_row(row, i) = tiles[i];
  }
  order_lanes();
}
HIPLS_TENSOR unsigned movmatrix(unsigned tile) {
  const unsigned from = lane() % 4 * 8 + lane() / 8, shift = lane() / 4 % 2 * 16;
  return (pull_in_warp(tile, from) >> shift & 0xffff) | pull_in_warp(tile, from + 4) >> shift << 16;
}
} // namespace hipls_tensor
#endif
