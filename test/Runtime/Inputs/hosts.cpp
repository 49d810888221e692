// Programs that make a process a difficult place for the runtime.

#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <unistd.h>

static bool AllocatesWithCuda;

void *operator new(size_t Bytes) {
  if (AllocatesWithCuda)
    cuInit(0);
  return std::malloc(Bytes);
}
void operator delete(void *Memory) noexcept { std::free(Memory); }

/// What setproctitle does.
static void moveEnvironment() {
  static char *Copies[1000];
  for (size_t I = 0; environ[I]; ++I) {
    Copies[I] = strdup(environ[I]);
    std::memset(environ[I], 0, std::strlen(environ[I]));
  }
  environ = Copies;
}

int main(int, char **Argv) {
  alarm(60);
  if (!std::strcmp(Argv[1], "title"))
    moveEnvironment();
  if (!std::strcmp(Argv[1], "clear")) {
    clearenv();
    CUmodule Module;
    CUfunction Kernel;
    cuModuleLoadData(&Module, ".target sm_90\n.entry k()");
    cuModuleGetFunction(&Kernel, Module, "k");
    cuLaunchKernel(Kernel, 1, 70000, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  }
  AllocatesWithCuda = !std::strcmp(Argv[1], "new");
  return cuInit(0);
}
