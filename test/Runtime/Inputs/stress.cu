#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

static __global__ void k() {}
extern "C" void tall() { k<<<dim3(1, 70000), 1>>>(); }

#ifndef LIBRARY
static void large() { k<<<1, 1, 150000>>>(); }
static struct Late { ~Late() { fputs("late\n", stderr); if (void *library = dlopen("./library.so", RTLD_NOW)) ((void (*)())dlsym(library, "tall"))(); } } late;

static long peakKiB() { rusage usage; getrusage(RUSAGE_SELF, &usage); return usage.ru_maxrss; }

int main(int argc, char **argv) {
  if (argc > 1) {
    long before = 0;
    for (int i = 0; i < atoi(argv[1]); ++i) {
      k<<<dim3(1 + i, 70000), 1, i % 2 << 20>>>();
      if (i == 10000) before = peakKiB();
    }
    fprintf(stderr, "memory is %s\n", peakKiB() - before < 1024 ? "flat" : "growing");
    return 0;
  }
  for (int round = 0; round < 3; ++round) { large(); large(); cudaDeviceReset(); }
  for (int round = 0; round < 3; ++round) {
    void *library = dlopen("./library.so", RTLD_NOW);
    ((void (*)())dlsym(library, "tall"))();
    dlclose(library);
  }
  std::vector<std::thread> threads;
  for (int i = 0; i < 32; ++i)
    threads.emplace_back([i] { for (int j = 0; j < 100; ++j) { cudaSetDevice((i + j) % 2); tall(); } });
  for (std::thread &each : threads) each.join();
  if (!fork()) exit(0);
  wait(nullptr);
  fprintf(stderr, "error %d\n", cudaGetLastError());
  large();
  cudaSetDevice(1);
  large();
}
#endif
