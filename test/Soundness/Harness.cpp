//===- Harness.cpp - Runs generated programs ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It runs each program on a grid of inputs, and prints the site of each launch
// that the stand-in driver refuses, or that it accepts with a size cut short.
// Standard input lists sizes to look out for, each as a line, an operand from 0
// (grid.x) to 6 (shared bytes) and a value. Arguments name the programs to run
// on many more inputs, with unseen code that returns and writes what it likes.
//
//===----------------------------------------------------------------------===//

#include "../StandIn/Verdict.h"
#include <cstdio>
#include <cstdlib>
#include <driver_types.h>
#include <iostream>
#include <optional>
#include <random>
#include <set>
#include <tuple>

using Program = void (*)(int, int, int);

// The generated file defines these. The list ends with a null.
extern const Program Programs[];
extern const void *const Bounded, *const Tiled;

static std::optional<cudaLaunchConfig_t> Pushed;
static std::set<int> RefusedIfHungry, Refused;
static std::set<std::tuple<int, int, uint64_t>> Awaited;

static int Offset;
static std::optional<std::minstd_rand> Chance;

/// Mostly a small number, or one near a power of two.
static int anyValue() {
  auto Below = [](int Count) { return int((*Chance)() % Count); };
  switch (Below(8)) {
  case 0:
    return Below(2400) - 300;
  case 1:
  case 2:
  case 3:
    return Below(7) - 1;
  default:
    return ((Below(6) ? 1 : 3) << (Below(4) ? Below(18) : Below(29))) +
           Below(3) - 1;
  }
}

/// What the programs call to get a value that the analysis cannot see.
int unseen(int Value) { return Chance ? anyValue() : Value + Offset; }
extern "C" int forward(int Value) { return unseen(Value * 32); }
void show(const int &) {}
void overwrite(int *Value) {
  *Value = Chance ? anyValue() : int(unsigned(*Value) + Offset * 1000);
}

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
  int Operand = 0;
  for (uint64_t Size : std::initializer_list<uint64_t>{
           Grid.x, Grid.y, Grid.z, Block.x, Block.y, Block.z, Bytes})
    Awaited.erase({Line, Operand++, Size});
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

static void run(Program Run, int First, int Second, int Size) {
  try {
    Run(First, Second, Size);
  } catch (int) { // NOLINT(bugprone-empty-catch): a program may end so.
  }
}

static void tryGrid(Program Run) {
  for (int Size : {-70000, -1, 0, 1, 2, 32, 33, 65, 256, 257, 513, 1025, 65535,
                   65536, 1 << 21, 2147483647})
    for (int First = -1; First <= 5; ++First)
      for (int Second = -1; Second <= 5; ++Second)
        for (Offset = -1; Offset <= 3; ++Offset)
          run(Run, First, Second, Size);
}

static void tryAtRandom(Program Run, int Seed) {
  Chance.emplace(Seed + 1);
  for (int Count = 0; Count < 300000; ++Count) {
    int First = int((*Chance)() % 19) - 2, Second = int((*Chance)() % 19) - 2;
    int Small = Count % 2 ? 7 : 19;
    run(Run, First % Small, Second % Small, anyValue());
  }
  Chance.reset();
}

int main(int Argc, char **Argv) {
  uint64_t Size;
  for (int Line, Operand; std::cin >> Line >> Operand >> Size;)
    Awaited.emplace(Line, Operand, Size);
  for (const Program *Each = Programs; *Each; ++Each)
    tryGrid(*Each);
  for (int I = 1; I < Argc; ++I)
    tryAtRandom(Programs[std::stoi(Argv[I])], I);
  for (int Line : RefusedIfHungry)
    std::printf("hungry %d\n", Line);
  for (int Line : Refused)
    std::printf("refused %d\n", Line);
  for (const auto &Missing : Awaited)
    std::printf("missed %d\n", std::get<0>(Missing));
}
