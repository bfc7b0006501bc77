/* Built as librocblas.so. */
int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                          unsigned, void *, void **, void **);

void library_routine(void) { hipModuleLaunchKernel(0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0); }
