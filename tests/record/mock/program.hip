// Launches in the way that its first argument names. It does without HIP's headers, to build
// quickly.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct dim3 {
  unsigned x = 1, y = 1, z = 1;
};

extern "C" {
int hipMalloc(float **, size_t), hipMemcpy(void *, const void *, size_t, int);
int hipLaunchKernel(const void *, dim3, dim3, void **, size_t, void *);
int hipModuleLoad(void **, const char *), hipModuleGetFunction(void **, void *, const char *);
int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                          unsigned, void *, void **, void **);
int hipStreamBeginCapture(void *, int), hipStreamEndCapture(void *, void **);
int hipGraphLaunch(void *, void *);
void library_routine();
int __hipPopCallConfiguration() { return 0; }
}

struct Job {
  char name[20];
  float *out;
};

extern "C" __attribute__((global)) void work(char tag, Job job) { *job.out = tag; }

extern "C" int run(const char *way, const char *module_path) {
  struct {
    char tag;
    Job job;
  } block = {};
  void *arguments[] = {&block.tag, &block.job}, *handle;
  size_t size = sizeof block;
  hipMalloc(&block.job.out, 64);
  if (!strcmp(way, "graph")) hipStreamBeginCapture(nullptr, 0);
  if (!strcmp(way, "library")) {
    library_routine();
    return hipMemcpy(block.job.name, block.job.out, 16, 2);
  }
  if (!strcmp(way, "module")) {
    void *extra[] = {(void *)1, &block, (void *)2, &size, (void *)3};
    hipModuleLoad(&handle, module_path);
    hipModuleGetFunction(&handle, handle, "work");
    return hipModuleLaunchKernel(handle, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra);
  }
  hipLaunchKernel((void *)work, {}, {}, arguments, 0, nullptr);
  if (!strcmp(way, "graph"))
    return hipStreamEndCapture(nullptr, &handle) || hipGraphLaunch(handle, nullptr);
  if (!strcmp(way, "crash")) raise(SIGKILL);
  if (!strcmp(way, "hang") && puts("waiting") && !fflush(stdout)) pause();
  return !strcmp(way, "fail") ? 7 : 0;
}

int main(int, char **argv) { return run(argv[1], argv[2]); }
