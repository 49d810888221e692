// Every correction, and the same launches left alone in report mode.
// BUILD: $CXX -O2 --offload-arch=$ARCH $S/corrections.cu -o corrections -lcudart -L$CUDA/lib64/stubs -lcuda
// TRY: LAUNCHCHECK_OPTIONS=empty=skip ./corrections repaired
// SEE: corrections.cu:\d+:\d+: warning: grid.y is 70001, above the limit of 65535 on NVIDIA.*\[launchcheck-grid-dim\]
// SEE: warning: block.z is 128.*\[launchcheck-block-dim\]
// SEE: warning: block \(33, 33, 3\) has 3267 threads.*\[launchcheck-block-threads\]
// SEE: warning: .*\[launchcheck-launch-bounds\]
// SEE: warning: .*\[launchcheck-registers\]
// SEE: compiled for \d+ registers
// SEE: raised the kernel's allowance to 60000 bytes
// SEE: skipped the launch
// NOT: error:
// TRY: LAUNCHCHECK_OPTIONS=mode=report ./corrections untouched; test $? = 1
// SEE: error: grid.y is 70001
// NOT: warning:|FAILED
// TRY: LAUNCHCHECK_OPTIONS=mode=abort ./corrections untouched; test $? = 134
// TRY: rm -f profile.json; LAUNCHCHECK_OPTIONS=mode=report:exitcode=0:profile=profile.json ./corrections untouched 2>/dev/null && cat profile.json | tr -d ' \n' | grep -oE '"(format|name|registers|refused)":[^,]*' | sort -u
// SEE: launchcheck-profile
// SEE: hungry
// SEE: "registers":\d\d\d

#include "Inputs/Shapes.h"
#include <cstring>
#include <cuda.h>

__global__ void plain(Word *Out) { sign(Out); }
__global__ void __launch_bounds__(128) bounded(Word *Out) { sign(Out); }

__global__ void hungry(Word *Out, int Rounds) {
  unsigned Extra = churn<150>(Rounds);
  __syncthreads();
  sign(Out, Extra);
}

__global__ void staged(Word *Out) {
  extern __shared__ Word Dynamic[];
  Word Mirror = volume(blockDim) - 1 - linearThread();
  Dynamic[7000 - Mirror] = Mirror;
  __syncthreads();
  sign(Out, Dynamic[7000 - linearThread()] - linearThread());
}

__global__ void corners(Word *Sum) {
  if (blockIdx.x % 9999 == 0 && blockIdx.y % 7777 == 0)
    atomicAdd(Sum, Word(blockIdx.y) * gridDim.x + blockIdx.x);
}

static void moreBlocksThanOneAxisHolds() {
  Word *Sum, Wanted = 0;
  cudaMallocManaged(&Sum, sizeof(Word));
  corners<<<dim3(40000, 70000), 1>>>(Sum);
  for (Word Y = 0; Y < 70000; Y += 7777)
    for (Word X = 0; X < 40000; X += 9999)
      Wanted += Y * 40000 + X;
  expect(!cudaDeviceSynchronize() && *Sum == Wanted, "2.8 billion blocks");
}

int main(int, char **Argv) {
  Outcome Wanted = std::strcmp(Argv[1], "repaired") ? Untouched : Right;
  check("valid", Right, dim3(3, 5, 7), dim3(4, 4, 64), LAUNCH(plain));
  check("grid.y", Wanted, dim3(3, 70001), dim3(5, 3), LAUNCH(plain));
  check("grid.z", Wanted, dim3(2, 3, 65536), 7, LAUNCH(plain));
  check("block.z", Wanted, dim3(3, 2), dim3(2, 3, 128), LAUNCH(plain));
  check("block.x", Wanted, 5, 1025, LAUNCH(plain));
  check("threads", Wanted, dim3(3, 2, 2), dim3(33, 33, 3), LAUNCH(plain));
  check("bounds", Wanted, 9, dim3(100, 3), LAUNCH(bounded));
  check("registers", Wanted, 9, 1000, LAUNCH(hungry, 0));
  check("grid and registers", Wanted, dim3(1, 65536), 512, LAUNCH(hungry, 0));
  check("grid and opt-in", Wanted, dim3(1, 65536), 32,
        [](dim3 G, dim3 B, Word *Out) { staged<<<G, B, 60000>>>(Out); });
  check("opt-in", Wanted, 4, 96,
        [](dim3 G, dim3 B, Word *Out) { staged<<<G, B, 60000>>>(Out); });
  check("a later opt-in", Right, 4, 96, [](dim3 G, dim3 B, Word *Out) {
    cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         64000);
    staged<<<G, B, 64000>>>(Out);
  });
  check("empty", Wanted, 0, 32, LAUNCH(plain));
  check("cudaLaunchKernel", Wanted, dim3(1, 70000), 3,
        [](dim3 G, dim3 B, Word *Out) {
          void *Arguments[] = {&Out};
          cudaLaunchKernel(plain, G, B, Arguments);
        });
  check("cudaLaunchKernelEx", Wanted, dim3(1, 70000), 3,
        [](dim3 G, dim3 B, Word *Out) {
          cudaLaunchConfig_t Config{G, B};
          cudaLaunchKernelEx(&Config, plain, Out);
        });
  if (Wanted == Untouched)
    return 0;
  check("cuLaunchKernel", Right, dim3(1, 70000), 3,
        [](dim3 G, dim3 B, Word *Out) {
          CUfunction Function;
          cudaGetFuncBySymbol(&Function, reinterpret_cast<void *>(plain));
          void *Arguments[] = {&Out};
          cuLaunchKernel(Function, G.x, G.y, G.z, B.x, B.y, B.z, 0, nullptr,
                         Arguments, nullptr);
        });
  moreBlocksThanOneAxisHolds();
}
