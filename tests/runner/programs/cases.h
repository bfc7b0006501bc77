// A program of several cases. Its argument names the one to run.
#pragma once

#include <hip/hip_runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Case {
  const char *name;
  void (*run)();
  Case *next;
  static inline Case *first;
  Case(const char *name, void (*run)()) : name(name), run(run), next(first) { first = this; }
};

#define CASE(name)                                                                                 \
  static void run_##name();                                                                        \
  static Case case_##name(#name, run_##name);                                                      \
  static void run_##name()

#define EXPECT(condition)                                                                          \
  if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)

// Zeros that both sides can reach.
template <class T = int> T *zeros(size_t count) {
  T *values = nullptr;
  EXPECT(hipMallocManaged(&values, count * sizeof(T)) == hipSuccess);
  EXPECT(hipMemset(values, 0, count * sizeof(T)) == hipSuccess);
  return values;
}

inline void finish() { EXPECT(hipGetLastError() == hipSuccess && hipDeviceSynchronize() == hipSuccess); }

inline void print(const int *values, int count) {
  finish();
  for (int i = 0; i < count; i++) printf("%d ", values[i]);
}

int main(int argc, char **argv) {
  for (Case *each = Case::first; each && argc == 2; each = each->next)
    if (strcmp(each->name, argv[1]) == 0) return each->run(), 0;
  fprintf(stderr, "no such case\n");
  return 2;
}
