#include "tensor/tensor_product.hip"
// nvcuda::wmma. A fragment's elements are in the order that they have on NVIDIA GPUs from sm_80 on.
#if defined(__HIP__)
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <type_traits>
namespace nvcuda { namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

template <class T> struct helper_traits;
#define HIPLS_ELEMENT(T, Storage, Memory, ptx_type)                                                                    \
  template <> struct helper_traits<T> {                                                                                \
    typedef T element_type;                                                                                            \
    typedef Storage storage_element_type, fill_argument_type;                                                          \
    typedef Memory memory_type;                                                                                        \
    typedef hipls_tensor::ptx_type format;                                                                             \
  };
HIPLS_ELEMENT(__half, __half, __half, f16)
HIPLS_ELEMENT(__hip_bfloat16, __hip_bfloat16, __hip_bfloat16, bf16)
HIPLS_ELEMENT(float, float, float, f32)
HIPLS_ELEMENT(double, double, double, f64)
HIPLS_ELEMENT(int, int, int, s32)
HIPLS_ELEMENT(signed char, signed char, signed char, s8)
HIPLS_ELEMENT(unsigned char, unsigned char, unsigned char, u8)
HIPLS_ELEMENT(precision::tf32, float, float, tf32)
HIPLS_ELEMENT(experimental::precision::s4, int, void, s4)
HIPLS_ELEMENT(experimental::precision::u4, unsigned, void, u4)
HIPLS_ELEMENT(experimental::precision::b1, unsigned, void, b1_xor)
#undef HIPLS_ELEMENT

// An 8x32 product is the transpose of a 32x8 one, so its A and B swap their parts.
template <class Use, int SizeM, int SizeN, int SizeK, class T, class Layout = void> struct alignas(8) fragment {
  typedef T element_type;
  typedef typename helper_traits<T>::storage_element_type storage_element_type;
  typedef typename helper_traits<T>::format format;
  typedef typename format::Word Word;
  static constexpr bool is_sum = std::is_same<Use, accumulator>::value, is_b = std::is_same<Use, matrix_b>::value;
  static constexpr int distinct = (is_sum ? SizeM * SizeN
                                   : is_b ? SizeN * SizeK
                                          : SizeM * SizeK) /
                                  32,
                       word_count = distinct / format::count;
  // The factors of halves have 16 elements, of which the later ones are copies that no product reads.
  enum { num_elements = !is_sum && std::is_same<T, __half>::value ? 16 : distinct };
  enum { num_storage_elements = num_elements / format::count * sizeof(Word) / sizeof(storage_element_type) };
  storage_element_type x[num_storage_elements];
};
}} // namespace nvcuda::wmma

namespace hipls_tensor {
// Calls `copy(byte in the fragment, address in the matrix, bytes)` for each run of this lane's elements.
template <class Use, int SizeM, int SizeN, int SizeK, class T, class Layout, class Byte, class Copy>
HIPLS_TENSOR void each_run(const nvcuda::wmma::fragment<Use, SizeM, SizeN, SizeK, T, Layout> &, Byte *matrix,
                           unsigned stride, bool by_rows, Copy copy) {
  typedef nvcuda::wmma::fragment<Use, SizeM, SizeN, SizeK, T, Layout> Part;
  typedef tiling<(SizeM < SizeN ? SizeN : SizeM), (SizeM < SizeN ? SizeM : SizeN), SizeK, typename Part::format> Tiles;
  constexpr int bits = 8 * sizeof(typename Part::Word) / Part::format::count,
                run = Part::is_sum ? 2 : Part::format::count;
  constexpr bool is_left = Part::is_sum || Part::is_b == (SizeM < SizeN),
                 is_turned = Part::is_sum ? SizeM < SizeN : Part::is_b;
  constexpr int lines = is_left ? (int)Tiles::rows : Tiles::columns, run_bytes = run * bits / 8;
  const bool runs_are_whole = by_rows != is_turned;
  const unsigned row = lane() / 4, quarter = lane() % 4;
  // Offsets of 32 bits spare instructions in a loop. They suit a tile that spans fewer than 2^32 elements.
  const auto at = [=](unsigned element) { return matrix + (size_t)element * bits / 8; };
  HIPLS_EACH(line, lines)
    HIPLS_EACH(tile, Part::distinct / run / lines) {
      const int first = Part::is_sum ? Tiles::of_sum(line, tile)
                                     : run * (is_left ? Tiles::of_a(line, tile) : Tiles::of_b(line, tile));
      if (runs_are_whole)
        copy(first * bits / 8, at((line * 8 + row) * stride + quarter * run) + tile * 4 * run_bytes, run_bytes);
      else
        HIPLS_EACH(i, run)
          copy((first + i) * bits / 8, at(((tile * 4 + quarter) * run + i) * stride + row) + line * bits, bits / 8);
    }
}
HIPLS_TENSOR void copy_run(void *to, const void *from, int size) {
  if (size >= 4)
    __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), size);
  else if (size == 2)
    __builtin_memcpy(__builtin_assume_aligned(to, 2), __builtin_assume_aligned(from, 2), 2);
  else
    __builtin_memcpy(to, from, 1);
}
template <class Part> HIPLS_TENSOR words<typename Part::Word, Part::word_count> registers_of(const Part &f) {
  words<typename Part::Word, Part::word_count> all;
  __builtin_memcpy(&all, (const void *)f.x, sizeof all);
  return all;
}
template <int SizeM, int SizeN, int SizeK, class Format, class OfD, class Left, class Right, class OfC>
HIPLS_TENSOR void multiply_fragments(OfD &d, const Left &left, const Right &right, const OfC &c, bool saturates) {
  const auto sums = mma<SizeM, SizeN, SizeK, typename OfD::format, Format, Format, typename OfC::format>(
      registers_of(left).at, registers_of(right).at, registers_of(c).at, saturates);
  __builtin_memcpy((void *)d.x, &sums, sizeof sums);
}
} // namespace hipls_tensor

namespace nvcuda { namespace wmma {
HIPLS_TENSOR float __float_to_tf32(float x) {
  return __builtin_bit_cast(float, (__builtin_bit_cast(unsigned, x) + (__builtin_isfinite(x) ? 0x1000 : 0)) & ~0x1fffu);
}
template <class Use, int SizeM, int SizeN, int SizeK, class T, class Layout>
HIPLS_TENSOR void fill_fragment(fragment<Use, SizeM, SizeN, SizeK, T, Layout> &f,
                                const typename helper_traits<T>::fill_argument_type &value) {
  HIPLS_EACH(i, f.num_storage_elements) f.x[i] = value;
  constexpr int count = helper_traits<T>::format::count, mask = count > 4 ? (1 << 32 / count) - 1 : 1;
  if (count <= 4) return;
  unsigned word = (unsigned)hipls_tensor::registers_of(f).at[0] & mask; // several elements share it
  word *= ~0u / mask;
  __builtin_memcpy((void *)f.x, &word, 4);
}
template <class Use, int SizeM, int SizeN, int SizeK, class T, class Layout>
HIPLS_TENSOR void load_matrix_sync(fragment<Use, SizeM, SizeN, SizeK, T, Layout> &f,
                                   const typename helper_traits<T>::memory_type *matrix, unsigned stride,
                                   layout_t layout = std::is_same<Layout, row_major>::value ? mem_row_major
                                                                                            : mem_col_major) {
  hipls_tensor::order_lanes();
  hipls_tensor::each_run(
      f, (const char *)matrix, stride, layout == mem_row_major,
      [&](int own, const char *at, int size) { hipls_tensor::copy_run((char *)f.x + own, at, size); });
  hipls_tensor::order_lanes();
  HIPLS_EACH(i, f.num_elements - f.distinct) f.x[f.distinct + i] = f.x[i];
}
template <int SizeM, int SizeN, int SizeK, class T>
HIPLS_TENSOR void store_matrix_sync(typename helper_traits<T>::memory_type *matrix,
                                    const fragment<accumulator, SizeM, SizeN, SizeK, T> &f, unsigned stride,
                                    layout_t layout) {
  hipls_tensor::order_lanes();
  hipls_tensor::each_run(f, (char *)matrix, stride, layout == mem_row_major, [&](int own, char *at, int size) {
    hipls_tensor::copy_run(at, (const char *)f.x + own, size);
  });
  hipls_tensor::order_lanes();
}
#define HIPLS_FRAGMENTS                                                                                                \
  fragment<accumulator, SizeM, SizeN, SizeK, OfD> &d, const fragment<matrix_a, SizeM, SizeN, SizeK, T, LayoutA> &a,    \
      const fragment<matrix_b, SizeM, SizeN, SizeK, T, LayoutB> &b,                                                    \
      const fragment<accumulator, SizeM, SizeN, SizeK, OfC> &c
template <int SizeM, int SizeN, int SizeK, class OfD, class T, class LayoutA, class LayoutB, class OfC>
HIPLS_TENSOR typename std::enable_if<(SizeM >= SizeN)>::type mma_sync(HIPLS_FRAGMENTS, bool saturates = false) {
  hipls_tensor::multiply_fragments<SizeM, SizeN, SizeK, typename helper_traits<T>::format>(d, a, b, c, saturates);
}
template <int SizeM, int SizeN, int SizeK, class OfD, class T, class LayoutA, class LayoutB, class OfC>
HIPLS_TENSOR typename std::enable_if<(SizeM < SizeN)>::type mma_sync(HIPLS_FRAGMENTS, bool saturates = false) {
  hipls_tensor::multiply_fragments<SizeN, SizeM, SizeK, typename helper_traits<T>::format>(d, b, a, c, saturates);
}
template <int SizeM, int SizeN, int SizeK, class OfD, class T, class LayoutA, class LayoutB, class OfC>
HIPLS_TENSOR void bmma_sync(HIPLS_FRAGMENTS, experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                            experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpAND)
    hipls_tensor::multiply_fragments<SizeM, SizeN, SizeK, hipls_tensor::b1_and>(d, a, b, c, false);
  else
    hipls_tensor::multiply_fragments<SizeM, SizeN, SizeK, hipls_tensor::b1_xor>(d, a, b, c, false);
}
#undef HIPLS_FRAGMENTS
}} // namespace nvcuda::wmma
#elif defined(__CUDACC__)
#include <mma.h>
#endif
