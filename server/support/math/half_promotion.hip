// The templates for fma, pow, min and the like in older Clangs fail on a half type, even where
// another overload fits. This tells them that these types are no numbers.
#if defined(__HIP__) && defined(__CLANG_HIP_CMATH_H__) && __clang_major__ < 22
struct __half;
struct __hip_bfloat16;
namespace __hip {
template <> struct __numeric_type<__half> { static const bool value = false; };
template <> struct __numeric_type<__hip_bfloat16> { static const bool value = false; };
}
#endif
