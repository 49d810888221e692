//===- WriteTwins.cpp - Writes the twins of an image's kernels ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: write-twins FOLDER TARGET IMAGE... < KERNELS
//
// It prints each kernel's verdict, and writes FOLDER/N.ptx for the Nth. Of
// several images, the first is linked from the others. TARGET is the device's
// capability, then optionally a colon and that of the PTX. A line of KERNELS has
// a symbol, and may have the six sizes of a launch to judge.
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Ptx/Program.h"
#include "launchcheck/Rules/Text.h"
#include <fstream>
#include <iostream>
#include <map>

using namespace launchcheck;

static std::string describe(ptx::Kernel &K, std::istream &Sizes) {
  Launch L;
  for (Extent *Part : {&L.Grid, &L.Block})
    for (uint32_t &Size : *Part)
      Sizes >> Size;
  if (Sizes)
    return K.checkShape(L).value_or("sound");
  Failure Tall = K.checkShape({{1, 65536, 1}, {1, 1, 1}});
  return concat(
      Tall ? "ranged" : "any", K.Verdict.Waits ? ", waits" : "",
      K.Verdict.Meeting.empty() ? ", splits" : ", whole: ", K.Verdict.Meeting);
}

int main(int Argc, char **Argv) {
  std::vector<std::string> Files;
  for (int I = 3; I < Argc; ++I)
    Files.push_back(concat(std::ifstream(Argv[I]).rdbuf()));
  std::vector<std::string_view> Targets = splitList(Argv[2], ':');
  ptx::Program Code({Files.begin(), Files.end()},
                    {unsigned(std::stoi(std::string(Targets.front()))),
                     unsigned(std::stoi(std::string(Targets.back()))),
                     std::getenv("CUDA_FORCE_PTX_JIT") != nullptr});
  std::map<std::string, ptx::Kernel> Kernels;
  unsigned Number = 0;
  for (std::string Line, Symbol; std::getline(std::cin, Line); ++Number) {
    std::istringstream Words(Line);
    Words >> Symbol;
    ptx::Kernel &K = Kernels[Symbol];
    bool IsNew = !K.Code;
    if (Failure F = IsNew ? Code.findKernel(Symbol, K) : std::nullopt) {
      std::cout << Symbol << ": refused: " << *F << '\n';
      continue;
    }
    std::cout << Symbol << ": " << describe(K, Words) << '\n';
    ptx::TwinRecipe Recipe{Symbol + "_twin"};
    for (uint64_t I = 0; I < K.Variables.size(); ++I)
      Recipe.Addresses.push_back(140'000'000'000'000 + I * 4096);
    if (IsNew)
      std::ofstream(concat(Argv[1], '/', Number, ".ptx"))
          << K.writeTwin(Recipe);
  }
}
