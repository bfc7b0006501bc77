#include "rules/device_library/std_members.h"

#define TYPES                                                                                      \
  "bool_constant byte common_type conditional conjunction decay disjunction enable_if extent "     \
  "false_type index_sequence_for initializer_list integral_constant invoke_result "                \
  "iterator_traits make_signed make_unsigned negation optional rank ratio reverse_iterator "       \
  "true_type tuple_element tuple_size underlying_type alignment_of aligned_storage"

#define FUNCTIONS                                                                                  \
  "addressof advance as_const begin bit_and bit_not bit_or bit_xor cbegin cend clamp data "        \
  "declval distance divides empty end equal_to forward gcd greater greater_equal ignore lcm less " \
  "less_equal logical_and logical_not logical_or make_optional max max_element min min_element "   \
  "minus modulus move multiplies negate next not_equal_to nullopt plus prev size"

#define MATH                                                                                       \
  "atan2 cbrt ceil copysign erf erfc exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot "   \
  "ilogb isfinite isinf isnan isnormal ldexp lgamma llrint llround log1p log2 logb lrint lround "  \
  "modf nearbyint nextafter remainder rint round scalbn signbit tgamma trunc"

bool takes_complex_numbers(Str name) {
  return str_in(name, "abs exp log log10 sqrt pow sin cos tan sinh cosh tanh asin acos atan asinh "
                      "acosh atanh");
}

static bool is_trait(Str name) {
  Str rest = name, first = str_cut(&rest, '_');
  return str_ends_with(name, STR("_t")) || str_ends_with(name, STR("_v")) ||
         str_ends_with(name, STR("_sequence")) || str_ends_with(name, STR("_tag")) ||
         (rest.len && str_in(first, "is has add remove") &&
          !str_in(rest, "if copy copy_if sorted heap permutation partitioned"));
}

bool works_in_kernels(Str name) {
  return is_trait(name) || takes_complex_numbers(name) || str_in(name, TYPES) ||
         str_in(name, FUNCTIONS) || str_in(name, MATH);
}

bool needs_own_library(Str name) {
  return str_starts_with(name, STR("atomic")) ||
         str_in(name, "latch counting_semaphore binary_semaphore chrono mdspan extents dextents "
                      "bitset variant expected inplace_vector");
}

bool is_limit_of_builtin_type(const Source *source, TokenId member) {
  if (!token_is(source, member, "numeric_limits")) return false;
  Span type = template_arguments(source, member);
  for (TokenId at = type.first; at < type.end; at++)
    if (!str_in(token_text(source, at),
                "bool char short int long signed unsigned float double size_t int8_t int16_t "
                "int32_t int64_t uint8_t uint16_t uint32_t uint64_t std ::"))
      return false;
  return !span_is_empty(type);
}
