/* TEST(name) { ... } registers itself, and gets an `arena` that is released after it. */
#pragma once

#include "base/arena.h"

typedef struct Test {
  const char *name;
  void (*run)(Arena *arena);
  struct Test *next;
} Test;

void test_register(Test *test);
void test_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
void test_check_str(const char *file, int line, Str actual, Str expected);
void test_check_int(const char *file, int line, long long actual, long long expected);

/* A seeded generator: a number below `limit`. */
uint32_t test_random(uint64_t *state, uint32_t limit);

#define TEST(name)                                                                                 \
  static void name(Arena *arena);                                                                  \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    static Test test = {#name, name, NULL};                                                        \
    test_register(&test);                                                                          \
  }                                                                                                \
  static void name(__attribute__((unused)) Arena *arena)

/* A failed CHECK returns, as what follows usually rests on it. */
#define CHECK(condition)                                                                           \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      test_fail(__FILE__, __LINE__, "%s", #condition);                                             \
      return;                                                                                      \
    }                                                                                              \
  } while (0)

#define CHECK_STR(actual, expected) test_check_str(__FILE__, __LINE__, actual, str_from(expected))
#define CHECK_INT(actual, expected)                                                                \
  test_check_int(__FILE__, __LINE__, (long long)(actual), (long long)(expected))
