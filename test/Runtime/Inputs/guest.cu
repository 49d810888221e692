// Usage: guest WHAT ROWS. Each case is something that an ordinary program does.
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <pthread.h>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

static __global__ void kernel() {}
extern "C" int launch(int rows) {
  kernel<<<dim3(1, rows), 32>>>();
  return cudaGetLastError();
}

#ifndef LIBRARY
static int rows;

static int onSmallStack() {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
  pthread_t thread;
  auto work = [](void *) -> void * { return launch(rows), nullptr; };
  return pthread_create(&thread, &small, work, nullptr) || pthread_join(thread, nullptr) ? 9 : 0;
}

static int forkWhileLaunching() {
  std::atomic<bool> done{false};
  launch(rows);
  std::thread other([&] { while (!done) launch(rows); });
  int status = 0;
  for (int i = 0; i < 300 && !status; ++i) {
    if (!fork()) alarm(20), exit(0);
    wait(&status);
  }
  done = true;
  other.join();
  return status ? 9 : 0;
}

static long peakKiB() { rusage usage; getrusage(RUSAGE_SELF, &usage); return usage.ru_maxrss; }

static int reload() {
  long before = 0;
  for (int round = 0; round < 1100; ++round) {
    void *library = dlopen("./library.so", RTLD_NOW);
    ((int (*)(int))dlsym(library, "launch"))(rows);
    dlclose(library);
    if (round == 100) before = peakKiB();
  }
  return printf("grew by %ld MiB\n", (peakKiB() - before) / 1024), 0;
}

int main(int, char **argv) {
  std::string what = argv[1];
  rows = atoi(argv[2]);
  if (what == "stack") return onSmallStack();
  if (what == "fork") return forkWhileLaunching();
  if (what == "reload") return reload();
  if (what == "unprivileged" && (setgid(65534) || setuid(65534))) return 9;
  if (what == "errno") launch(1);
  errno = 0;
  launch(rows);
  printf("errno %d, preload '%s'\n", errno, getenv("LD_PRELOAD") ?: "");
}
#endif
