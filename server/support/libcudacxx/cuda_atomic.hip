#include "libcudacxx/std_base.hip"
// libcu++'s atomics, for types of 1, 2, 4 or 8 bytes. Its scopes become HIP's.
#if defined(HIPLS_OWN_STD)
#include <atomic>
#include <cstdint>
#if defined(__HIP__)
#define HIPLS_ATOMIC(operation, ...) __hip_atomic_##operation(__VA_ARGS__, hip_scope(Scope))
#define HIPLS_ATOMIC_WORD HIPLS_ATOMIC
#else
#define HIPLS_ATOMIC(operation, ...) __atomic_##operation(__VA_ARGS__)
#define HIPLS_ATOMIC_WORD(operation, ...) __atomic_##operation##_n(__VA_ARGS__)
#endif
#define HIPLS_ORDER std::memory_order order = std::memory_order_seq_cst
namespace hipls_types {
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };
#if defined(__HIP__)
constexpr int hip_scope(int scope) {
  return scope == thread_scope_system   ? __HIP_MEMORY_SCOPE_SYSTEM
         : scope == thread_scope_device ? __HIP_MEMORY_SCOPE_AGENT
         : scope == thread_scope_block  ? __HIP_MEMORY_SCOPE_WORKGROUP
                                        : __HIP_MEMORY_SCOPE_SINGLETHREAD;
}
#endif
// Lets other wavefronts run while this one polls.
HIPLS_BOTH void pause_polling() {
#if defined(__HIP_DEVICE_COMPILE__)
  __builtin_amdgcn_s_sleep(1);
#endif
}
template <size_t Size> struct atomic_word;
template <> struct atomic_word<1> {
  typedef uint8_t __attribute__((may_alias)) type;
};
template <> struct atomic_word<2> {
  typedef uint16_t __attribute__((may_alias)) type;
};
template <> struct atomic_word<4> {
  typedef uint32_t __attribute__((may_alias)) type;
};
template <> struct atomic_word<8> {
  typedef uint64_t __attribute__((may_alias)) type;
};

// `Self` gives the address of the value.
template <class Self, class T, int Scope> struct atomic_operations {
  typedef typename std::remove_cv<T>::type value_type;
  typedef typename std::conditional<std::is_pointer<T>::value, ptrdiff_t, value_type>::type difference_type;
  static constexpr bool is_always_lock_free = true;
  HIPLS_BOTH bool is_lock_free() const volatile { return true; }
  HIPLS_BOTH value_type load(HIPLS_ORDER) const volatile {
    return value_of(HIPLS_ATOMIC_WORD(load, word(), int(order)));
  }
  HIPLS_BOTH void store(value_type x, HIPLS_ORDER) const volatile {
    HIPLS_ATOMIC_WORD(store, word(), bits_of(x), int(order));
  }
  HIPLS_BOTH value_type exchange(value_type x, HIPLS_ORDER) const volatile {
    return value_of(HIPLS_ATOMIC_WORD(exchange, word(), bits_of(x), int(order)));
  }
  HIPLS_BOTH bool compare_exchange_strong(value_type &expected, value_type x, std::memory_order success,
                                          std::memory_order failure) const volatile {
    Word seen = bits_of(expected);
#if defined(__HIP__)
    if (HIPLS_ATOMIC(compare_exchange_strong, word(), &seen, bits_of(x), int(success), int(failure))) return true;
#else
    if (__atomic_compare_exchange_n(word(), &seen, bits_of(x), false, int(success), int(failure))) return true;
#endif
    expected = value_of(seen);
    return false;
  }
  HIPLS_BOTH bool compare_exchange_strong(value_type &expected, value_type x, HIPLS_ORDER) const volatile {
    return compare_exchange_strong(expected, x, order,
                                   order == std::memory_order_acq_rel   ? std::memory_order_acquire
                                   : order == std::memory_order_release ? std::memory_order_relaxed
                                                                        : order);
  }
  template <class... Orders>
  HIPLS_BOTH bool compare_exchange_weak(value_type &expected, value_type x, Orders... orders) const volatile {
    return compare_exchange_strong(expected, x, orders...);
  }
  HIPLS_BOTH value_type fetch_add(difference_type x, HIPLS_ORDER) const volatile {
    return add(x, order, HasInstruction());
  }
  HIPLS_BOTH value_type fetch_sub(difference_type x, HIPLS_ORDER) const volatile { return fetch_add(-x, order); }
  HIPLS_BOTH value_type fetch_and(value_type x, HIPLS_ORDER) const volatile {
    return HIPLS_ATOMIC(fetch_and, value(), x, int(order));
  }
  HIPLS_BOTH value_type fetch_or(value_type x, HIPLS_ORDER) const volatile {
    return HIPLS_ATOMIC(fetch_or, value(), x, int(order));
  }
  HIPLS_BOTH value_type fetch_xor(value_type x, HIPLS_ORDER) const volatile {
    return HIPLS_ATOMIC(fetch_xor, value(), x, int(order));
  }
  HIPLS_BOTH value_type fetch_min(value_type x, HIPLS_ORDER) const volatile {
    return bound(x, false, order, std::is_integral<T>());
  }
  HIPLS_BOTH value_type fetch_max(value_type x, HIPLS_ORDER) const volatile {
    return bound(x, true, order, std::is_integral<T>());
  }
  HIPLS_BOTH void wait(value_type old, HIPLS_ORDER) const volatile {
    while (bits_of(load(order)) == bits_of(old)) pause_polling();
  }
  HIPLS_BOTH void notify_one() const volatile {}
  HIPLS_BOTH void notify_all() const volatile {}
  HIPLS_BOTH operator value_type() const volatile { return load(); }
  HIPLS_BOTH value_type operator=(value_type x) const volatile { return store(x), x; }
  HIPLS_BOTH value_type operator++(int) const volatile { return fetch_add(1); }
  HIPLS_BOTH value_type operator--(int) const volatile { return fetch_sub(1); }
  HIPLS_BOTH value_type operator++() const volatile { return fetch_add(1) + 1; }
  HIPLS_BOTH value_type operator--() const volatile { return fetch_sub(1) - 1; }
  HIPLS_BOTH value_type operator+=(difference_type x) const volatile { return fetch_add(x) + x; }
  HIPLS_BOTH value_type operator-=(difference_type x) const volatile { return fetch_sub(x) - x; }
  HIPLS_BOTH value_type operator&=(value_type x) const volatile { return fetch_and(x) & x; }
  HIPLS_BOTH value_type operator|=(value_type x) const volatile { return fetch_or(x) | x; }
  HIPLS_BOTH value_type operator^=(value_type x) const volatile { return fetch_xor(x) ^ x; }

private:
  typedef typename atomic_word<sizeof(T)>::type Word;
#if defined(__HIP__)
  typedef std::is_arithmetic<T> HasInstruction;
  HIPLS_BOTH value_type bound(value_type x, bool is_max, std::memory_order order, std::true_type) const volatile {
    return is_max ? HIPLS_ATOMIC(fetch_max, value(), x, int(order)) : HIPLS_ATOMIC(fetch_min, value(), x, int(order));
  }
#else
  typedef std::is_integral<T> HasInstruction;
#endif
  HIPLS_BOTH value_type *value() const volatile {
    return const_cast<value_type *>(static_cast<const volatile Self *>(this)->address());
  }
  HIPLS_BOTH Word *word() const volatile { return reinterpret_cast<Word *>(value()); }
  static HIPLS_BOTH Word bits_of(value_type x) {
    Word bits;
    __builtin_memcpy(&bits, (const void *)&x, sizeof bits);
    return bits;
  }
  static HIPLS_BOTH value_type value_of(Word bits) {
    union Both {
      Word bits;
      value_type x;
    } both = {bits};
    return both.x;
  }
  HIPLS_BOTH value_type add(difference_type x, std::memory_order order, std::true_type) const volatile {
    return HIPLS_ATOMIC(fetch_add, value(), x, int(order));
  }
  HIPLS_BOTH value_type add(difference_type x, std::memory_order order, std::false_type) const volatile {
    value_type old = load(std::memory_order_relaxed);
    while (!compare_exchange_strong(old, old + x, order)) {
    }
    return old;
  }
  template <class Any>
  HIPLS_BOTH value_type bound(value_type x, bool is_max, std::memory_order order, Any) const volatile {
    value_type old = load(std::memory_order_relaxed);
    while (!compare_exchange_strong(old, (is_max ? old < x : x < old) ? x : old, order)) {
    }
    return old;
  }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : atomic_operations<atomic<T, Scope>, T, Scope> {
  atomic() = default;
  constexpr atomic(T x) : value_(x) {}
  atomic(const atomic &) = delete;
  atomic &operator=(const atomic &) = delete;
  HIPLS_BOTH T operator=(T x) volatile { return this->store(x), x; }
  HIPLS_BOTH T operator=(T x) { return this->store(x), x; }
  HIPLS_BOTH const volatile T *address() const volatile { return &value_; }

private:
  alignas(sizeof(T)) mutable T value_;
};
template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref : atomic_operations<atomic_ref<T, Scope>, T, Scope> {
  static constexpr size_t required_alignment = sizeof(T);
  explicit constexpr atomic_ref(T &variable) : address_(&variable) {}
  atomic_ref(const atomic_ref &) = default;
  atomic_ref &operator=(const atomic_ref &) = delete;
  HIPLS_BOTH T operator=(T x) const { return this->store(x), x; }
  HIPLS_BOTH T *address() const volatile { return address_; }

private:
  T *address_;
};
struct atomic_flag {
  atomic_flag() = default;
  constexpr atomic_flag(bool is_set) : is_set_(is_set) {}
  HIPLS_BOTH bool test(HIPLS_ORDER) const volatile { return is_set_.load(order); }
  HIPLS_BOTH bool test_and_set(HIPLS_ORDER) volatile { return is_set_.exchange(1, order); }
  HIPLS_BOTH void clear(HIPLS_ORDER) volatile { is_set_.store(0, order); }

private:
  atomic<unsigned> is_set_;
};
} // namespace hipls_types

namespace hipls_cuda {
// clang-format off
using hipls_types::atomic;
using hipls_types::atomic_ref;
using hipls_types::thread_scope;
using hipls_types::thread_scope_system;
using hipls_types::thread_scope_device;
using hipls_types::thread_scope_block;
using hipls_types::thread_scope_thread;
using std::memory_order;
using std::memory_order_relaxed;
using std::memory_order_consume;
using std::memory_order_acquire;
using std::memory_order_release;
using std::memory_order_acq_rel;
using std::memory_order_seq_cst;
HIPLS_BOTH void atomic_signal_fence(memory_order order) { __atomic_signal_fence(int(order)); }
HIPLS_BOTH void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
#if defined(__HIP_DEVICE_COMPILE__)
  if (order == memory_order_relaxed) return;
  if (scope == thread_scope_system)
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
  else if (scope == thread_scope_device)
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
  else
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
#else
  (void)scope;
  __atomic_thread_fence(int(order));
#endif
}
} // namespace hipls_cuda
namespace hipls_std {
using hipls_types::atomic;
using hipls_types::atomic_ref;
using hipls_types::atomic_flag;
using hipls_cuda::atomic_signal_fence;
using hipls_cuda::atomic_thread_fence;
using std::memory_order;
using std::memory_order_relaxed;
using std::memory_order_consume;
using std::memory_order_acquire;
using std::memory_order_release;
using std::memory_order_acq_rel;
using std::memory_order_seq_cst;
// clang-format on
typedef atomic<bool> atomic_bool;
typedef atomic<int> atomic_int;
typedef atomic<unsigned> atomic_uint;
typedef atomic<long> atomic_long;
typedef atomic<unsigned long> atomic_ulong;
typedef atomic<long long> atomic_llong;
typedef atomic<unsigned long long> atomic_ullong;
typedef atomic<int32_t> atomic_int32_t;
typedef atomic<uint32_t> atomic_uint32_t;
typedef atomic<int64_t> atomic_int64_t;
typedef atomic<uint64_t> atomic_uint64_t;
typedef atomic<size_t> atomic_size_t;
} // namespace hipls_std
#undef HIPLS_ORDER
#undef HIPLS_ATOMIC_WORD
#undef HIPLS_ATOMIC
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/atomic>
#endif
