#include "harness.h"

#include <stdio.h>

static Test *first_test, **last_link = &first_test;
static int failed_checks;

void test_register(Test *test) {
  *last_link = test;
  last_link = &test->next;
}

void test_fail(const char *file, int line, const char *format, ...) {
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  printf("%s:%d: %s\n", file, line, str_vformat(&arena, format, arguments).ptr);
  va_end(arguments);
  arena_release(&arena);
  failed_checks++;
}

void test_check_str(const char *file, int line, Str actual, Str expected) {
  if (!str_eq(actual, expected))
    test_fail(file, line, "got\n%.*s\nexpected\n%.*s", STR_ARG(actual), STR_ARG(expected));
}

void test_check_int(const char *file, int line, long long actual, long long expected) {
  if (actual != expected) test_fail(file, line, "got %lld, expected %lld", actual, expected);
}

uint32_t test_random(uint64_t *state, uint32_t limit) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*state >> 33) % limit;
}

int main(void) {
  int passed = 0, failed = 0;
  for (Test *test = first_test; test; test = test->next) {
    Arena arena = {0};
    failed_checks = 0;
    test->run(&arena);
    arena_release(&arena);
    if (failed_checks) printf("FAILED %s\n", test->name);
    *(failed_checks ? &failed : &passed) += 1;
  }
  printf("%d passed, %d failed\n", passed, failed);
  return failed || !passed;
}
