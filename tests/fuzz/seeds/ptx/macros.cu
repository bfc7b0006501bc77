#if A
#define HINT(n) ".L2::" #n "B"
#else
#define HINT(n)
#endif
#define LOAD(t, c, x) asm volatile("ld.global" HINT(64) "." #t " %[to], [%1];" : [to] "=" #c(x) : "l"(p) : "memory")
#define WORD(k, x) LOAD(k##32, r, x)
__device__ void f(int *p, unsigned a, float b) {
  WORD(u, a); LOAD(f32, f, b);
  asm("add.cc.u32 %0, %1, 1;" : "=r"(a) : "0"(*p++));
  asm(R"(addc.u32 %0, %0, 0;)" : "+r"(a));
  asm("" : "+f"(b));
}
