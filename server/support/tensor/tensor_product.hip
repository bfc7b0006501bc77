#include "tensor/tensor_matrix_cores.hip"
// mma.sync: A * B + C, in the registers that NVIDIA's tensor cores use.
#if defined(__HIP__)
namespace hipls_tensor {
template <class Tiles, class OfA, class OfB, class Word, class Sum>
HIPLS_TENSOR void add_product(const Word *a, const Word *b, Sum *sums) {
  if (add_on_matrix_cores<Tiles>(OfA(), a, b, sums)) return;
#pragma nounroll
  for (unsigned quarter = 0; quarter < 4; quarter++)
    HIPLS_EACH(k, Tiles::depth) {
      Word rows[Tiles::rows];
      HIPLS_EACH(m, Tiles::rows) rows[m] = pull_in_warp(a[Tiles::of_a(m, k)], lane() / 4 * 4 + quarter);
      HIPLS_EACH(n, Tiles::columns)
        HIPLS_EACH(i, 2) {
          const Word column = pull_in_warp(b[Tiles::of_b(n, k)], (lane() % 4 * 2 + i) * 4 + quarter);
          HIPLS_EACH(m, Tiles::rows)
            sums[Tiles::of_sum(m, n) + i] = add_dot(OfA(), OfB(), rows[m], column, sums[Tiles::of_sum(m, n) + i]);
        }
    }
}

// Only the addition of C can overflow, so integers leave it to the end.
template <class Number> HIPLS_TENSOR Number first_sum(Number c) { return c; }
template <class Number> HIPLS_TENSOR Number last_sum(Number sum, Number, bool) { return sum; }
HIPLS_TENSOR int first_sum(int) { return 0; }
HIPLS_TENSOR int last_sum(int sum, int c, bool saturates) {
  return saturates ? __builtin_elementwise_add_sat(sum, c) : (int)((unsigned)sum + c);
}

template <int SizeM, int SizeN, int SizeK, class OfD, class OfA, class OfB, class OfC>
HIPLS_TENSOR words<typename OfD::Word, SizeM * SizeN / 32 / OfD::count>
mma(const typename OfA::Word (&a)[SizeM * SizeK / 32 / OfA::count],
    const typename OfB::Word (&b)[SizeN * SizeK / 32 / OfB::count],
    const typename OfC::Word (&c)[SizeM * SizeN / 32 / OfC::count], bool saturates = false) {
  typename OfD::Number sums[SizeM * SizeN / 32];
  HIPLS_EACH(i, SizeM * SizeN / 32) sums[i] = first_sum(OfC::get(c[i / OfC::count], i % OfC::count));
  add_product<tiling<SizeM, SizeN, SizeK, OfA>, OfA, OfB>(a, b, sums);
  HIPLS_EACH(i, SizeM * SizeN / 32) sums[i] = last_sum(sums[i], OfC::get(c[i / OfC::count], i % OfC::count), saturates);
  words<typename OfD::Word, SizeM * SizeN / 32 / OfD::count> d;
  HIPLS_EACH(i, SizeM * SizeN / 32 / OfD::count) d.at[i] = OfD::pack(sums + i * OfD::count);
  return d;
}
} // namespace hipls_tensor
#endif
