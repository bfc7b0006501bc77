void release(void *pinned);
