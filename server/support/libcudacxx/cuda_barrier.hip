#include "libcudacxx/cuda_atomic.hip"
// cuda::barrier, as a counter that waiting threads poll, and cuda::memcpy_async, which copies before it returns.
// The lanes of a wavefront wait together: none may wait for another lane of its own that is in a different branch.
#if defined(HIPLS_OWN_STD)
namespace hipls_types {
template <size_t Alignment> struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  constexpr operator size_t() const { return value; }
};
template <class Size> struct promised_alignment : std::integral_constant<size_t, 1> {};
template <size_t Alignment>
struct promised_alignment<aligned_size_t<Alignment>> : std::integral_constant<size_t, Alignment> {};

// Thread `rank` of `count` does its share.
template <class To, class From, class Size>
HIPLS_BOTH void copy_share(To *to, const From *from, Size size, size_t rank, size_t count) {
  constexpr size_t promised = promised_alignment<Size>::value, step = promised < 16 ? promised : 16;
  char *target = (char *)to;
  const char *origin = (const char *)from;
  const size_t bytes = size;
  if (step == 1 && ((size_t)target | (size_t)origin | bytes) % 4 == 0) {
    for (size_t at = rank * 4; at < bytes; at += count * 4)
      __builtin_memcpy(__builtin_assume_aligned(target + at, 4), __builtin_assume_aligned(origin + at, 4), 4);
    return;
  }
  for (size_t at = rank * step; at < bytes; at += count * step)
    __builtin_memcpy(__builtin_assume_aligned(target + at, step), __builtin_assume_aligned(origin + at, step), step);
}

// The compiler may not move the arrival of one lane past the wait of another.
HIPLS_BOTH void rejoin_lanes() {
#if defined(__HIP_DEVICE_COMPILE__)
  __builtin_amdgcn_wave_barrier();
#endif
}
struct no_completion {
  HIPLS_BOTH void operator()() const {}
};

// It takes 8 bytes, as on NVIDIA. The state holds the phase, then the expected and the pending arrivals, in 20 bits each.
// The scope is an int, so that libhipcxx's names for it serve too.
template <int Scope, class Completion = no_completion> struct barrier {
  typedef uint64_t arrival_token;
  barrier() = default;
  HIPLS_BOTH barrier(ptrdiff_t expected, Completion completion = Completion())
      : state_(uint64_t(expected) * (one_expected + 1)), completion_(completion) {}
  friend HIPLS_BOTH void init(barrier *self, ptrdiff_t expected) {
    self->state_.store(uint64_t(expected) * (one_expected + 1), std::memory_order_relaxed);
  }
  friend HIPLS_BOTH void init(barrier *self, ptrdiff_t expected, Completion completion) {
    __builtin_memcpy((void *)&self->completion_, (const void *)&completion,
                     std::is_empty<Completion>::value ? 0 : sizeof completion);
    init(self, expected);
  }
  static constexpr ptrdiff_t max() { return one_expected - 1; }
  HIPLS_BOTH arrival_token arrive(ptrdiff_t count = 1) { return take(uint64_t(count)); }
  HIPLS_BOTH void arrive_and_drop() { take(one_expected + 1); }
  HIPLS_BOTH void arrive_and_wait() { wait(arrive()); }
  HIPLS_BOTH bool try_wait(arrival_token phase) const {
    return state_.load(std::memory_order_acquire) / one_phase != phase;
  }
  HIPLS_BOTH bool try_wait_parity(bool parity) const {
    return state_.load(std::memory_order_acquire) / one_phase % 2 != parity;
  }
  HIPLS_BOTH void wait(arrival_token phase) const {
    while (!try_wait(phase)) pause_polling();
    rejoin_lanes();
  }
  HIPLS_BOTH void wait_parity(bool parity) const {
    while (!try_wait_parity(parity)) pause_polling();
    rejoin_lanes();
  }

private:
  static constexpr uint64_t one_expected = uint64_t(1) << 20, one_phase = uint64_t(1) << 40;
  HIPLS_BOTH arrival_token take(uint64_t amount) {
    const uint64_t left = state_.fetch_sub(amount, std::memory_order_acq_rel) - amount;
    if (left % one_expected == 0) {
      completion_();
      state_.fetch_add(one_phase + left % one_phase / one_expected, std::memory_order_release);
    }
    rejoin_lanes();
    return left / one_phase;
  }
  atomic<uint64_t, thread_scope(Scope)> state_;
  [[no_unique_address]] Completion completion_;
};
} // namespace hipls_types

namespace hipls_cuda {
using hipls_types::aligned_size_t;
using hipls_types::barrier;
enum class async_contract_fulfillment { none, async };
// The last argument is a barrier or a pipeline, whose next arrival or commit publishes the copy.
template <class To, class From, class Size, class Sync>
HIPLS_BOTH async_contract_fulfillment memcpy_async(To *to, const From *from, Size size, Sync &) {
  hipls_types::copy_share(to, from, size, 0, 1);
  return async_contract_fulfillment::none;
}
template <class Group, class To, class From, class Size, class Sync>
HIPLS_BOTH async_contract_fulfillment memcpy_async(const Group &group, To *to, const From *from, Size size, Sync &) {
  hipls_types::copy_share(to, from, size, group.thread_rank(), group.size());
  return async_contract_fulfillment::none;
}
} // namespace hipls_cuda
namespace hipls_std {
template <class Completion = hipls_types::no_completion>
using barrier = hipls_types::barrier<hipls_types::thread_scope_system, Completion>;
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/barrier>
#endif
