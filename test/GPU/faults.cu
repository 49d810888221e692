// The runtime in programs that are hard on it.
// BUILD: $CXX -O2 --offload-arch=$ARCH -DNAME=library -fPIC -shared $S/Inputs/elsewhere.cu -o libfaults.so -lcudart
// BUILD: $CXX -O2 --offload-arch=$ARCH -DNAME=earlier $S/Inputs/elsewhere.cu $S/faults.cu -o faults -lcudart
// TRY: ./faults reset
// SEE: grid-dim in 3 launches, 3 corrected
// SEE: elsewhere.cu.*grid-dim in 2 launches, 2 corrected
// TRY: ./faults dlclose
// TRY: ./faults threads
// SEE: grid-dim in 640 launches, 640 corrected
// TRY: LAUNCHCHECK_OPTIONS=profile=threads.json bin/launchcheck-run -- ./faults threads
// SEE: grid-dim in 640 launches, 640 corrected
// TRY: LAUNCHCHECK_OPTIONS=log_path=/proc/none/log ./faults reset
// SEE: launchcheck: warning: .*/proc/none/log
// TRY: ./faults sticky
// SEE: an earlier kernel failed
// NOT: driver-refused
// TRY: ./faults memory; test $? = 1
// SEE: shared-memory in 10000000 launches
// NOT: FAILED

#include "Inputs/Shapes.h"
#include <dlfcn.h>
#include <string>
#include <sys/resource.h>
#include <thread>

__global__ void plain(Word *Out) { sign(Out); }

static void correctOne() {
  check("grid", Right, dim3(1, 70000), 1, LAUNCH(plain));
}

namespace earlier {
void launch(dim3 Grid, dim3 Block, Word *Out);
} // namespace earlier

static struct Lifetime {
  /// Clang registers a file's kernels after its constructors have run.
  Lifetime() {
    check("constructor", Right, dim3(1, 70000), 1, earlier::launch);
  }
  ~Lifetime() {
    if (!cudaDeviceSynchronize())
      check("destructor", Right, dim3(1, 70000), 1, earlier::launch);
  }
} Global;

static long peakKiB() {
  rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_maxrss;
}

int main(int, char **Argv) {
  std::string What = Argv[1];
  for (int Round = 0; Round < 3 && What == "reset"; ++Round) {
    check("opt-in", Right, 1, 1,
          [](dim3 G, dim3 B, Word *Out) { plain<<<G, B, 60000>>>(Out); });
    correctOne();
    cudaDeviceReset();
  }
  for (int Round = 0; Round < 3 && What == "dlclose"; ++Round) {
    void *Library = dlopen("./libfaults.so", RTLD_NOW);
    expect(Library, "dlopen");
    check("library", Right, dim3(1, 70000), 1,
          reinterpret_cast<void (*)(dim3, dim3, Word *)>(
              dlsym(Library, "_ZN7library6launchE4dim3S0_Py")));
    dlclose(Library);
  }
  if (What == "threads") {
    std::vector<std::thread> Threads(32);
    for (std::thread &Each : Threads)
      Each = std::thread([] {
        for (unsigned I = 0; I < 40; ++I)
          check("thread", Right, dim3(1, 65516 + I), 1, LAUNCH(plain));
      });
    for (std::thread &Each : Threads)
      Each.join();
  }
  if (What == "sticky") {
    plain<<<1, 1>>>(nullptr);
    expect(cudaDeviceSynchronize(), "a fault");
    plain<<<1, 1>>>(nullptr);
  }
  long Before = 0;
  for (int I = 0; I < 10000000 && What == "memory"; ++I) {
    plain<<<1 + I, 1, 1 << 20>>>(nullptr);
    if (I == 100000)
      Before = peakKiB();
  }
  cudaGetLastError();
  expect(!Before || peakKiB() - Before < 2048, "flat memory");
}
