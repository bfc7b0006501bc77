#include "base/out_of_memory.h"

#include <stdatomic.h>
#include <unistd.h>

_Noreturn void out_of_memory(void) {
  static const char MESSAGE[] = "hipls: out of memory. Free some memory, raise this process's "
                                "limits, or run fewer jobs at once, and try again.\n";
  /* Threads tend to run out together, and only the first one reports it. */
  static atomic_flag is_ending = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&is_ending))
    for (;;) pause();
  ssize_t written = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
  (void)written;
  _exit(OUT_OF_MEMORY_STATUS); /* exit() would wait for libuv's threads, and may allocate */
}
