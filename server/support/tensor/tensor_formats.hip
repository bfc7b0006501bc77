#include "tensor/tensor_lanes.hip"
// PTX's types for tensor cores. A register is a Word with `count` elements, which are computed as Number.
#if defined(__HIP__)
namespace hipls_tensor {
template <class Register, class Wide, int Count> struct format {
  typedef Register Word;
  typedef Wide Number;
  enum { count = Count };
};
template <class T> struct plain : format<T, T, 1> {
  static HIPLS_TENSOR T get(T word, int) { return word; }
  static HIPLS_TENSOR T pack(const T *numbers) { return numbers[0]; }
};
typedef plain<float> f32;
typedef plain<double> f64;
typedef plain<int> s32;
struct f16 : format<unsigned, float, 2> {
  static HIPLS_TENSOR float get(unsigned word, int i) { return __builtin_bit_cast(words<_Float16, 2>, word).at[i]; }
  static HIPLS_TENSOR unsigned pack(const float *numbers) {
    return __builtin_bit_cast(unsigned, words<_Float16, 2>{{(_Float16)numbers[0], (_Float16)numbers[1]}});
  }
};
struct bf16 : format<unsigned, float, 2> {
  static HIPLS_TENSOR float get(unsigned word, int i) {
    return __builtin_bit_cast(float, i ? word & ~0xffffu : word << 16);
  }
};
struct tf32 : format<unsigned, float, 1> {
  static HIPLS_TENSOR float get(unsigned word, int) { return __builtin_bit_cast(float, word & ~0x1fffu); }
};
struct e5m2 : format<unsigned, float, 4> {
  static HIPLS_TENSOR float get(unsigned word, int i) { return f16::get(word >> 8 * i << 8, 0); }
};
struct e4m3 : format<unsigned, float, 4> {
  static HIPLS_TENSOR float get(unsigned word, int i) {
    const unsigned size = word >> 8 * i & 127, sign = word >> 8 * i & 128;
    return size == 127 ? __builtin_nanf("") : 256 * f16::get(sign << 8 | size << 7, 0);
  }
};
template <class Whole, int Bits> struct packed : format<unsigned, int, 32 / Bits> {
  static HIPLS_TENSOR int get(unsigned word, int i) { return (Whole)(word << (32 - Bits - Bits * i)) >> (32 - Bits); }
};
typedef packed<int, 8> s8;
typedef packed<unsigned, 8> u8;
typedef packed<int, 4> s4;
typedef packed<unsigned, 4> u4;
struct b1_and : format<unsigned, int, 32> {};
struct b1_xor : format<unsigned, int, 32> {};

template <class OfA, class OfB, class Word, class Sum> HIPLS_TENSOR Sum add_dot(OfA, OfB, Word a, Word b, Sum sum) {
  HIPLS_EACH(i, OfA::count) sum += OfA::get(a, i) * OfB::get(b, i);
  return sum;
}
HIPLS_TENSOR int add_dot(b1_and, b1_and, unsigned a, unsigned b, int sum) { return sum + __builtin_popcount(a & b); }
HIPLS_TENSOR int add_dot(b1_xor, b1_xor, unsigned a, unsigned b, int sum) { return sum + __builtin_popcount(a ^ b); }

// The tiles of an M by N product. A row of a tile of A or B is four registers, one in each of four lanes.
template <int SizeM, int SizeN, int SizeK, class Format> struct tiling {
  enum { rows = SizeM / 8, columns = SizeN / 8, depth = SizeK / 4 / Format::count };
  // Which register holds a tile. A and the sums go by pairs of tiles, one above the other.
  static constexpr int of_a(int m, int k) { return rows == 1 ? k : (m / 2 * depth + k) * 2 + m % 2; }
  static constexpr int of_b(int n, int k) { return n * depth + k; }
  static constexpr int of_sum(int m, int n) { return (n * rows + m) * 2; }
};
} // namespace hipls_tensor
#endif
