/* The one way in which a program of hipls ends when memory runs out. */
#pragma once

enum { OUT_OF_MEMORY_STATUS = 2 };

/*
 * Says so on standard error and ends the process at once, with OUT_OF_MEMORY_STATUS. Any thread may
 * call it, and so may a signal handler.
 */
_Noreturn void out_of_memory(void);
