//===- Harness.cpp - Runs generated programs ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It runs each program on a grid of inputs, and prints the site of each launch
// that the stand-in driver refuses, or that it accepts with a size cut short.
//
//===----------------------------------------------------------------------===//

#include "../StandIn/Verdict.h"
#include <cstdio>
#include <cstdlib>
#include <driver_types.h>
#include <optional>
#include <set>

using Program = void (*)(int, int, int);

// The generated file defines these. The list ends with a null.
extern const Program Programs[];
extern const void *const Bounded, *const Tiled;

static std::optional<cudaLaunchConfig_t> Pushed;
static std::set<int> Reached, RefusedIfHungry, Refused;

/// What the programs call to get a value that the analysis cannot see.
int Unseen;
int unseen(int Value) { return Value + Unseen; }
void overwrite(int *Value) { *Value += Unseen * 1000; }

extern "C" unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block,
                                                size_t Bytes, cudaStream_t) {
  Pushed = {Grid, Block, Bytes};
  return 0;
}

extern "C" int __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block,
                                          size_t *Bytes, cudaStream_t *) {
  *Grid = Pushed->gridDim;
  *Block = Pushed->blockDim;
  *Bytes = Pushed->dynamicSmemBytes;
  return 0;
}

/// Each kernel's argument is the line of its launch.
extern "C" int cudaLaunchKernel(const void *Kernel, dim3 Grid, dim3 Block,
                                void **Arguments, size_t Bytes, cudaStream_t) {
  // A proof has to hold for as many registers as the kernel could have.
  standin::Function F{Kernel == Bounded ? 128U : 255U,
                      Kernel == Tiled ? 4096U : 0U,
                      Kernel == Bounded ? 512U : 0U};
  F.Allowance -= F.StaticShared;
  CUlaunchConfig Config{Grid.x,  Grid.y,  Grid.z,         Block.x,
                        Block.y, Block.z, unsigned(Bytes)};
  int Line = *static_cast<int *>(Arguments[0]);
  Reached.insert(Line);
  if (standin::verdict(F, Config) || Bytes != Config.sharedMemBytes)
    RefusedIfHungry.insert(Line);
  // A finding has to hold for as few.
  F.Registers = 16;
  if (standin::verdict(F, Config) || Bytes != Config.sharedMemBytes)
    Refused.insert(Line);
  return 0;
}

extern "C" int cudaLaunchKernelExC(const cudaLaunchConfig_t *Config,
                                   const void *Kernel, void **Arguments) {
  return cudaLaunchKernel(Kernel, Config->gridDim, Config->blockDim, Arguments,
                          Config->dynamicSmemBytes, nullptr);
}

static void tryInputs(Program Run, int Size, int Most) {
  for (int First = -1; First <= Most; ++First) {
    for (int Second = -1; Second <= 5; ++Second) {
      for (Unseen = -1; Unseen <= 3; ++Unseen) {
        try {
          Run(First, Second, Size);
        } catch (int) { // NOLINT(bugprone-empty-catch): a program may end so.
        }
      }
    }
  }
}

/// With an argument it tries more inputs.
int main(int Argc, char **) {
  std::set<int> Sizes{-70000, -1,    0,       1,         2,   32,
                      33,     65,    256,     257,       513, 1025,
                      65535,  65536, 1 << 21, 2147483647};
  for (int Shift = 0; Argc > 1 && Shift < 18; ++Shift)
    Sizes.insert({(1 << Shift) - 1, 1 << Shift, (1 << Shift) + 1, 3 << Shift});
  for (const Program *Each = Programs; *Each; ++Each)
    for (int Size : Sizes)
      tryInputs(*Each, Size, Argc > 1 ? 16 : 5);
  for (auto [What, Lines] : {std::pair("reached", &Reached),
                             {"hungry", &RefusedIfHungry},
                             {"refused", &Refused}})
    for (int Line : *Lines)
      std::printf("%s %d\n", What, Line);
}
