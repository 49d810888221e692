// A library's constructor launches while another thread's first launch waits for the loader.
// RUN: clang++ -xc++ -DCONSTRUCTOR -fPIC -c %s -o %t.o
// RUN: %link --launchcheck=instrument -shared -fPIC %s %t.o -o %t.so
// RUN: %link --launchcheck=instrument -DMAIN %s -o %t
// RUN: %run timeout 60 %t %t.so

#include <dlfcn.h>
#include <thread>
#include <unistd.h>

__attribute__((visibility("hidden"))) void launch();

#ifdef CONSTRUCTOR
// It is linked last, so the kernel is registered by now.
__attribute__((constructor)) static void start() {
  usleep(400000);
  launch();
}
#else
static __global__ void kernel() {}
static volatile int threads = 32;
void launch() { kernel<<<1, threads>>>(); }
#endif

#ifdef MAIN
int main(int, char **argv) {
  void *library = nullptr;
  std::thread loader([&] { library = dlopen(argv[1], RTLD_NOW); });
  usleep(200000);
  launch();
  loader.join();
  return !library;
}
#endif
