// 64 threads make valid and corrected launches, while one loads and unloads a library and another forks.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#ifdef LIBRARY
static __global__ void loaded() {}
extern "C" void launch() { loaded<<<1, dim3(1, 1, 128)>>>(); }
#else
static __global__ void crowded() {}

int main() {
  std::atomic<bool> done{false};
  std::thread loader([&] {
    do {
      void *library = dlopen("./crowd.so", RTLD_NOW);
      ((void (*)())dlsym(library, "launch"))();
      dlclose(library);
    } while (!done);
  });
  std::thread forker([&] {
    do {
      int status;
      if (!fork()) alarm(60), _exit(0);
      if (wait(&status), status) fputs("a child hung\n", stderr);
    } while (!done);
  });
  std::vector<std::thread> threads;
  for (int i = 0; i < 64; ++i)
    threads.emplace_back([i] {
      for (int j = 0; j < 200; ++j) {
        cudaSetDevice(0);
        crowded<<<dim3(1 + i, j % 2 ? 70000 : j + 1), 1>>>();
      }
    });
  for (std::thread &each : threads) each.join();
  done = true;
  loader.join();
  forker.join();
}
#endif
