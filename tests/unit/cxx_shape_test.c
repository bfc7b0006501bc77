/* What the fuzzer of the rules takes for C++: were it too little, that would check nothing. */
#include "../fuzz/cxx_shape.h"
#include "harness.h"

static void check_each(Arena *arena, const char *const *texts, size_t count, bool expected) {
  for (size_t i = 0; i < count; i++)
    if (looks_like_cxx(source_parse(arena, str_from(texts[i]))) != expected)
      test_fail(__FILE__, __LINE__, "%s", texts[i]);
}

TEST(code_passes) {
  static const char *const TEXTS[] = {
      "",
      "#include <a.h>\n#if defined A || B > 1\n#define M(x) x, ,\n#endif\n",
      "template <class T, int N = 2> __global__ void k(T *, const S<T> &s) { for (;;) s.x += N; }",
      "void f() { k<float, 1><<<1, 32, 0>>>(p, [=] __device__(int i) { return i; }); CHECK(g()) }",
      "struct A : B { A() : x(1), y{2} {} A &operator=(A &&) = default; ~A(); };",
      "float2 v = {.x = 1, .y = (float)n,};",
      "extern \"C\" { void f() { asm(\"trap;\" ::: \"memory\"); } }",
  };
  check_each(arena, TEXTS, COUNT_OF(TEXTS), true);
}

TEST(plain_faults_do_not) {
  static const char *const TEXTS[] = {
      "void f() {",
      "#include\n",
      "#if 1 +\n#endif\n",
      "#inclde <a.h>\n",
      "int x",
      "{ int x; }",
      "void f() { g(a, , b); }",
      "void f() { g(a b); }",
      "void f() { g() }",
      "int x = 1 2;",
  };
  check_each(arena, TEXTS, COUNT_OF(TEXTS), false);
}
