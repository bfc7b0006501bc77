#include "libcudacxx/std_base.hip"
// The common names that cuda::std shares with std, for code that reaches it by a macro, an alias or `using namespace`.
#if defined(HIPLS_OWN_STD)
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <tuple>
#include <utility>
namespace hipls_std {
// clang-format off
using std::size_t; using std::ptrdiff_t; using std::nullptr_t; using std::intptr_t; using std::uintptr_t;
using std::int8_t; using std::int16_t; using std::int32_t; using std::int64_t; using std::uint8_t;
using std::uint16_t; using std::uint32_t; using std::uint64_t; using std::initializer_list;
using std::integral_constant; using std::true_type; using std::false_type; using std::declval; using std::move;
using std::forward; using std::ignore; using std::min; using std::max; using std::plus; using std::minus;
using std::multiplies; using std::divides; using std::negate; using std::less; using std::greater;
using std::less_equal; using std::greater_equal; using std::equal_to; using std::not_equal_to; using std::bit_and;
using std::bit_or; using std::bit_xor; using std::logical_and; using std::logical_or; using std::logical_not;
using std::begin; using std::end; using std::distance; using std::advance; using std::next; using std::prev;
using std::iterator_traits; using std::abs; using std::fabs; using std::sqrt; using std::cbrt; using std::hypot;
using std::pow; using std::exp; using std::exp2; using std::expm1; using std::log; using std::log2; using std::log10;
using std::log1p; using std::sin; using std::cos; using std::tan; using std::asin; using std::acos; using std::atan;
using std::atan2; using std::sinh; using std::cosh; using std::tanh; using std::asinh; using std::acosh;
using std::atanh; using std::erf; using std::erfc; using std::lgamma; using std::tgamma; using std::floor;
using std::ceil; using std::trunc; using std::round; using std::lround; using std::llround; using std::rint;
using std::lrint; using std::llrint; using std::nearbyint; using std::fmod; using std::remainder; using std::modf;
using std::frexp; using std::ldexp; using std::scalbn; using std::logb; using std::ilogb; using std::copysign;
using std::nextafter; using std::fma; using std::fmin; using std::fmax; using std::fdim; using std::isfinite;
using std::isinf; using std::isnan; using std::signbit; using std::is_same; using std::is_integral;
using std::is_floating_point; using std::is_arithmetic; using std::is_signed; using std::is_unsigned;
using std::is_pointer; using std::is_reference; using std::is_lvalue_reference; using std::is_rvalue_reference;
using std::is_const; using std::is_void; using std::is_enum; using std::is_class; using std::is_array;
using std::is_empty; using std::is_scalar; using std::is_base_of; using std::is_convertible;
using std::is_constructible; using std::is_default_constructible; using std::is_trivially_copyable;
using std::is_standard_layout; using std::tuple_size; using std::enable_if; using std::conditional; using std::decay;
using std::common_type; using std::remove_cv; using std::remove_const; using std::remove_reference;
using std::remove_pointer; using std::add_const; using std::add_pointer; using std::make_signed;
using std::make_unsigned; using std::underlying_type; using std::tuple_element;
#if __cplusplus >= 201402L
using std::enable_if_t; using std::conditional_t; using std::decay_t; using std::common_type_t;
using std::remove_cv_t; using std::remove_const_t; using std::remove_reference_t; using std::remove_pointer_t;
using std::add_const_t; using std::add_pointer_t; using std::make_signed_t; using std::make_unsigned_t;
using std::underlying_type_t; using std::tuple_element_t; using std::integer_sequence; using std::index_sequence;
using std::make_integer_sequence; using std::make_index_sequence; using std::index_sequence_for;
#endif
#if __cplusplus >= 201703L
using std::is_same_v; using std::is_integral_v; using std::is_floating_point_v; using std::is_arithmetic_v;
using std::is_signed_v; using std::is_unsigned_v; using std::is_pointer_v; using std::is_reference_v;
using std::is_lvalue_reference_v; using std::is_rvalue_reference_v; using std::is_const_v; using std::is_void_v;
using std::is_enum_v; using std::is_class_v; using std::is_array_v; using std::is_empty_v; using std::is_scalar_v;
using std::is_base_of_v; using std::is_convertible_v; using std::is_constructible_v;
using std::is_default_constructible_v; using std::is_trivially_copyable_v; using std::is_standard_layout_v;
using std::tuple_size_v; using std::byte; using std::void_t; using std::bool_constant; using std::conjunction;
using std::disjunction; using std::negation; using std::conjunction_v; using std::disjunction_v;
using std::invoke_result; using std::invoke_result_t; using std::is_invocable; using std::is_invocable_v;
using std::clamp; using std::size; using std::data; using std::as_const;
// clang-format on
#endif
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/std/cmath>
#include <cuda/std/cstdint>
#endif
