/* Makes jansson and libuv end in out_of_memory(), where they would abort or return half a result.
 */
#pragma once

/* Runs before main() in every program that links this layer. */
void library_allocators_install(void);

/*
 * Starts libuv's thread pool, or ends in out_of_memory() if its threads do not fit. Call it before
 * the first uv_queue_work(), which would abort. Later calls do nothing. Opening a transport calls
 * it.
 */
void thread_pool_start(void);
