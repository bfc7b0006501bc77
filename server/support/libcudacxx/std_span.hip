#include "libcudacxx/std_base.hip"
// span, which std has only from C++20 on.
#if defined(HIPLS_OWN_STD)
namespace hipls_types {
constexpr size_t dynamic_extent = ~size_t(0);
template <size_t Extent> struct span_size {
  constexpr span_size(size_t) {}
  constexpr size_t size() const { return Extent; }
};
template <> struct span_size<dynamic_extent> {
  constexpr span_size(size_t count) : count_(count) {}
  constexpr size_t size() const { return count_; }

private:
  size_t count_;
};
template <class T, size_t Extent = dynamic_extent> struct span : span_size<Extent> {
  typedef T element_type, &reference, *pointer, *iterator;
  typedef typename std::remove_cv<T>::type value_type;
  typedef size_t size_type;
  typedef ptrdiff_t difference_type;
  static constexpr size_t extent = Extent;
  using span_size<Extent>::size;
  constexpr span() : span_size<Extent>(0), data_(nullptr) {}
  constexpr span(T *first, size_t count) : span_size<Extent>(count), data_(first) {}
  template <class End> constexpr span(T *first, End *end) : span(first, static_cast<size_t>(end - first)) {}
  template <size_t Count> constexpr span(T (&all)[Count]) : span(all, Count) {}
  template <class Range, class Element = typename std::remove_pointer<decltype(std::declval<Range &>().data())>::type,
            class = typename std::enable_if<std::is_convertible<Element (*)[1], T (*)[1]>::value>::type>
  constexpr span(Range &&all) : span(all.data(), all.size()) {}
  constexpr size_t size_bytes() const { return size() * sizeof(T); }
  constexpr bool empty() const { return size() == 0; }
  constexpr T *data() const { return data_; }
  constexpr T *begin() const { return data_; }
  constexpr T *end() const { return data_ + size(); }
  constexpr T &operator[](size_t i) const { return data_[i]; }
  constexpr T &front() const { return data_[0]; }
  constexpr T &back() const { return data_[size() - 1]; }
  constexpr span<T> first(size_t count) const { return {data_, count}; }
  constexpr span<T> last(size_t count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_t offset, size_t count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }
  template <size_t Count> constexpr span<T, Count> first() const { return first(Count); }
  template <size_t Count> constexpr span<T, Count> last() const { return last(Count); }
  template <size_t Offset, size_t Count = dynamic_extent>
  constexpr span<T, Count != dynamic_extent || Extent == dynamic_extent ? Count : Extent - Offset> subspan() const {
    return subspan(Offset, Count);
  }

private:
  T *data_;
};
#if defined(__cpp_deduction_guides)
template <class T, size_t Count> span(T (&)[Count]) -> span<T, Count>;
template <class Range> span(Range &&all) -> span<std::remove_pointer_t<decltype(all.data())>>;
#endif
} // namespace hipls_types
namespace hipls_std {
using hipls_types::dynamic_extent;
using hipls_types::span;
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/std/span>
#endif
