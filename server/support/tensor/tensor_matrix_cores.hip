#include "tensor/tensor_formats.hip"
// Half and bfloat16 products on AMD's matrix cores. Each moves the operands to the lanes where the instruction
// wants them, and the result back. Define HIPLS_NO_MATRIX_CORES to use ordinary arithmetic instead.
#if defined(__HIP__)
namespace hipls_tensor {
// Adds A * B to `sums`. False if the matrix cores cannot, for this type or at this moment.
template <class Tiles, class Format, class Word, class Sum>
HIPLS_TENSOR bool add_on_matrix_cores(Format, const Word *, const Word *, Sum *) {
  return false;
}

#if defined(__HIP_DEVICE_COMPILE__) && !defined(HIPLS_NO_MATRIX_CORES)
template <class T, int Count> using vector = T __attribute__((ext_vector_type(Count)));
#if __has_builtin(__builtin_amdgcn_mfma_f32_16x16x16f16)
#define HIPLS_MATRIX_F16(...) __builtin_amdgcn_mfma_f32_16x16x16f16(__VA_ARGS__, 0, 0, 0)
#if __has_builtin(__builtin_amdgcn_mfma_f32_16x16x16bf16_1k)
#define HIPLS_MATRIX_BF16(...) __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(__VA_ARGS__, 0, 0, 0)
#endif
enum { operand_words = 2, result_words = 4 };
#elif defined(__GFX11__) && __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)
#define HIPLS_MATRIX_F16 __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#define HIPLS_MATRIX_BF16 __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32
enum { operand_words = 8, result_words = 8 };
#elif (defined(__gfx1200__) || defined(__gfx1201__) || defined(__gfx12_generic__)) &&                                  \
    __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12)
#define HIPLS_MATRIX_F16 __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#define HIPLS_MATRIX_BF16 __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12
enum { operand_words = 4, result_words = 8 };
#endif
#endif

#if defined(HIPLS_MATRIX_F16)
typedef vector<unsigned, operand_words> Operand;
typedef vector<float, result_words> Product;
HIPLS_TENSOR Product multiply(f16, Operand x, Operand y) {
  typedef vector<_Float16, 2 * operand_words> Halves;
  return HIPLS_MATRIX_F16((Halves)x, (Halves)y, Product{});
}
#if defined(HIPLS_MATRIX_BF16)
HIPLS_TENSOR Product multiply(bf16, Operand x, Operand y) {
  typedef vector<short, 2 * operand_words> Halves;
  return HIPLS_MATRIX_BF16((Halves)x, (Halves)y, Product{});
}
#endif

#if defined(__GFX9__)
// MFMA ignores which lanes are active, so both warps must be here. Each gives 8 of the 16 rows and 8 of the 16
// columns, and keeps the quarter of the product in which its own rows meet its own columns.
template <class Tiles, class Format> HIPLS_TENSOR bool add_tiles(const unsigned *a, const unsigned *b, float *sums) {
  if (__builtin_expect(__builtin_amdgcn_ballot_w64(true) != ~0ull, 0)) return false;
  const unsigned self = __lane_id(), line = self % 16, quarter = self / 16;
  const unsigned row_lane = line * 4 + quarter,
                 column_lane = line / 2 % 2 * 32 + (line / 4 * 2 + line % 2) * 4 + quarter;
  Operand rows[Tiles::rows] = {}, columns[Tiles::columns] = {};
  HIPLS_EACH(k, Tiles::depth) {
    HIPLS_EACH(m, Tiles::rows) rows[m][k] = pull(a[Tiles::of_a(m, k)], row_lane);
    HIPLS_EACH(n, Tiles::columns) columns[n][k] = pull(b[Tiles::of_b(n, k)], column_lane);
  }
  HIPLS_EACH(n, Tiles::columns)
    HIPLS_EACH(m, Tiles::rows) {
      const Product both = multiply(Format(), columns[n], rows[m]);
      const vector<float, 2> own = line < 8 ? both.xy : both.zw;
      HIPLS_EACH(i, 2) sums[Tiles::of_sum(m, n) + i] += pull((float)own[i], self % 4 * 16 + self / 4);
    }
  return true;
}
#else
// The even lane of each pair ends with both lanes' `first`, and the odd lane with both lanes' `second`.
HIPLS_TENSOR words<unsigned, 2> trade(unsigned first, unsigned second) {
  enum { NEIGHBOUR = 0xb1 };
  const bool is_odd = lane() % 2;
  const unsigned theirs = __builtin_amdgcn_mov_dpp((int)(is_odd ? first : second), NEIGHBOUR, 15, 15, true);
  return {{is_odd ? theirs : first, is_odd ? second : theirs}};
}

// Gives this lane the row `row` of the upper or the lower of two tiles: on RDNA 3 all of it, and on RDNA 4 a half.
template <int Depth> HIPLS_TENSOR Operand gather(const unsigned (&tiles)[Depth][2], unsigned is_lower, unsigned row) {
  Operand line = {};
  HIPLS_EACH(k, Depth) {
    const words<unsigned, 2> traded = trade(tiles[k][0], tiles[k][1]);
    HIPLS_EACH(half, operand_words / 4)
      HIPLS_EACH(i, 2)
        line[half * 4 + k * 2 + i] =
            pull(traded.at[i], row * 4 + (operand_words == 8 ? half : lane() / 16) * 2 + is_lower);
  }
  return line;
}

// WMMA multiplies two tiles by two. Where there is only one, it is given twice.
template <class Tiles, class Format> HIPLS_TENSOR bool add_tiles(const unsigned *a, const unsigned *b, float *sums) {
  const unsigned line = lane() % 16; // the result for column `line` is in register `slot` of one half of the warp
  const unsigned slot = operand_words == 8 ? line / 2 : line % 8, half = operand_words == 8 ? line % 2 : line / 8;
  unsigned two[Tiles::depth][2];
  HIPLS_EACH(k, Tiles::depth)
    HIPLS_EACH(n, 2) two[k][n] = b[Tiles::of_b(n % Tiles::columns, k)];
  const Operand columns = gather(two, slot / 4, half * 4 + slot % 4);
  HIPLS_EACH(pair, Tiles::rows / 2) {
    HIPLS_EACH(k, Tiles::depth)
      HIPLS_EACH(m, 2) two[k][m] = a[Tiles::of_a(pair * 2 + m, k)];
    const Product product = multiply(Format(), columns, gather(two, line % 2, line / 2));
    // Each lane needs results from two lanes, and each lane has results for two. Two crossed reads serve them all.
    const unsigned from = lane() / 2 % 2 * 16 + lane() / 4 * 2 + lane() % 2;
    const bool is_odd = lane() % 2;
    const vector<float, 4> straight = is_odd ? product.s2367 : product.s0145,
                           crossed = is_odd ? product.s0145 : product.s2367;
    HIPLS_EACH(n, Tiles::columns)
      HIPLS_EACH(i, 2) {
        const float same = pull((float)straight[n * 2 + i], from), other = pull((float)crossed[n * 2 + i], from ^ 1);
        HIPLS_EACH(m, 2) sums[Tiles::of_sum(pair * 2 + m, n) + i] += is_odd == m ? same : other;
      }
  }
  return true;
}
#endif

template <class Tiles> HIPLS_TENSOR bool add_on_matrix_cores(f16, const unsigned *a, const unsigned *b, float *sums) {
  return add_tiles<Tiles, f16>(a, b, sums);
}
#if defined(HIPLS_MATRIX_BF16)
template <class Tiles> HIPLS_TENSOR bool add_on_matrix_cores(bf16, const unsigned *a, const unsigned *b, float *sums) {
  return add_tiles<Tiles, bf16>(a, b, sums);
}
#endif
#endif
#undef HIPLS_MATRIX_BF16
#undef HIPLS_MATRIX_F16
} // namespace hipls_tensor
#endif
