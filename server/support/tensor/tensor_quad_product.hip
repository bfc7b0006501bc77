#include "tensor/tensor_formats.hip"
// Volta's mma.sync.m8n8k4 of halves: four products at once, each on the lanes 4 * i to 4 * i + 3 and those 16 higher.
#if defined(__HIP__)
namespace hipls_tensor {
struct cell {
  unsigned row, column;
};
HIPLS_TENSOR cell quad_cell(f16, unsigned i) { return {lane() / 16 * 4 + lane() % 4, i}; }
HIPLS_TENSOR cell quad_cell(f32, unsigned i) {
  return {lane() / 16 * 4 + lane() % 2 + (i & 2), (i & 5) + (lane() & 2)};
}

// The half number `i` of lane `member` of the eight.
template <int Count> HIPLS_TENSOR float quad_half(const unsigned (&own)[Count], unsigned member, unsigned i) {
  unsigned wanted = 0;
  HIPLS_EACH(at, Count) {
    const unsigned word = pull_in_warp(own[at], member / 4 * 16 + (lane() & 12) + member % 4);
    if (at == i / 2) wanted = word;
  }
  return f16::get(wanted >> i % 2 * 16, 0);
}
// Element `k` of a row of A or a column of B. With `AlongK` one lane holds all of that line.
template <bool AlongK> HIPLS_TENSOR float quad_factor(const unsigned (&own)[2], unsigned line, unsigned k) {
  return AlongK ? quad_half(own, line, k) : quad_half(own, (line & 4) + k, line % 4);
}
HIPLS_TENSOR float quad_addend(const float (&c)[8], cell, int i) { return c[i]; }
HIPLS_TENSOR float quad_addend(const unsigned (&c)[4], cell at, int) { return quad_half(c, at.row, at.column); }

template <bool RowsOfA, bool ColumnsOfB, class OfD, class OfC>
HIPLS_TENSOR words<typename OfD::Word, 8 / OfD::count> quad_mma(const unsigned (&a)[2], const unsigned (&b)[2],
                                                                const typename OfC::Word (&c)[8 / OfC::count]) {
  float sums[8];
  HIPLS_EACH(i, 8) sums[i] = quad_addend(c, quad_cell(OfD(), i), i);
#pragma nounroll
  for (unsigned k = 0; k < 4; k++)
    HIPLS_EACH(i, 8)
      sums[i] += quad_factor<RowsOfA>(a, quad_cell(OfD(), i).row, k) *
                 quad_factor<ColumnsOfB>(b, quad_cell(OfD(), i).column, k);
  words<typename OfD::Word, 8 / OfD::count> d;
  HIPLS_EACH(i, 8 / OfD::count) d.at[i] = OfD::pack(sums + i * OfD::count);
  return d;
}
} // namespace hipls_tensor
#endif
