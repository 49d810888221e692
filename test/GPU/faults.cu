// The runtime in programs that are hard on it.
// BUILD: $CXX -O2 --offload-arch=$ARCH -DNAME=library -fPIC -shared $S/Inputs/elsewhere.cu -o libfaults.so -lcudart
// BUILD: $CXX -O2 --offload-arch=$ARCH -DNAME=earlier $S/Inputs/elsewhere.cu $S/faults.cu -o faults -lcudart
// TRY: ./faults reset
// SEE: grid-dim in 3 launches, 3 corrected
// SEE: elsewhere.cu.*grid-dim in 2 launches, 2 corrected
// TRY: MALLOC_PERTURB_=165 ./faults late; test $? -le 1
// NOT: FAILED
// TRY: ./faults lowered
// SEE: shared-opt-in in 3 launches, 3 corrected
// BUILD: $CXX -O2 --offload-arch=$ARCH -DNAME=earlier -DLINKS_DRIVER $S/Inputs/elsewhere.cu $S/faults.cu -o faults-driver -lcudart -L$CUDA/lib64/stubs -lcuda
// TRY: ./faults-driver hidden
// SEE: shared-opt-in in 1 launch, 1 corrected
// TRY: ./faults hidden; test $? -le 1
// SEE: shared-opt-in in (2 launches|1 launch), 1 corrected
// NOT: FAILED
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
#include <cuda.h>
#include <dlfcn.h>
#include <string>
#include <sys/resource.h>
#include <thread>

__global__ void plain(Word *Out) { sign(Out); }

static void correctOne() {
  check("grid", Right, dim3(1, 70000), 1, LAUNCH(plain));
}

static void withShared(Outcome Wanted = Right) {
  check("shared", Wanted, 1, 1,
        [](dim3 G, dim3 B, Word *Out) { plain<<<G, B, 1000>>>(Out); });
}

/// An allowance that is set on the CUfunction hides the kernel's.
static void lowerThroughDriver() {
  CUfunction Function;
  cudaGetFuncBySymbol(&Function, reinterpret_cast<void *>(plain));
  withShared();
#ifdef LINKS_DRIVER
  cuFuncSetAttribute(Function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                     10);
#else
  reinterpret_cast<decltype(&cuFuncSetAttribute)>(
      dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuFuncSetAttribute"))(
      Function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 10);
  // Under CUDA 12 the CUfunction is always asked, so no launch is lost.
  withShared(CUDART_VERSION < 13000 ? Right : Untouched);
#endif
  withShared();
}

namespace earlier {
void launch(dim3 Grid, dim3 Block, Word *Out);
} // namespace earlier

static struct Lifetime {
  bool LaunchesLate = false;
  /// Clang registers a file's kernels after its constructors have run.
  Lifetime() {
    check("constructor", Right, dim3(1, 70000), 1, earlier::launch);
  }
  ~Lifetime() {
    if (!cudaDeviceSynchronize())
      check("destructor", Right, dim3(1, 70000), 1, earlier::launch);
    // This file's kernels are gone by now, and the cache still names one.
    if (LaunchesLate)
      plain<<<1, 1, 1000>>>(nullptr);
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
  for (int Round = 0; Round < 3 && What == "lowered"; ++Round) {
    withShared();
    if (Round)
      cudaDeviceReset();
    withShared();
    cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         10);
    withShared();
  }
  Global.LaunchesLate = What == "late";
  if (Global.LaunchesLate)
    withShared();
  if (What == "hidden")
    lowerThroughDriver();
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
