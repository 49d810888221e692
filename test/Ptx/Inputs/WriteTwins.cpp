//===- WriteTwins.cpp - Writes the twins of an image's kernels ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: write-twins FOLDER TARGET IMAGE... < SYMBOLS
//
// It prints each kernel's verdict, and writes FOLDER/N.ptx for the Nth. Several
// images are the objects of one link. TARGET is the device's capability, then
// optionally a colon and that of the PTX.
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Ptx/Program.h"
#include "launchcheck/Rules/Text.h"
#include <fstream>
#include <iostream>

using namespace launchcheck;

int main(int Argc, char **Argv) {
  std::vector<std::string> Files(Argc > 4 ? 1 : 0);
  for (int I = 3; I < Argc; ++I)
    Files.push_back(concat(std::ifstream(Argv[I]).rdbuf()));
  std::vector<std::string_view> Targets = splitList(Argv[2], ':');
  ptx::Program Code({Files.begin(), Files.end()},
                    {unsigned(std::stoi(std::string(Targets.front()))),
                     unsigned(std::stoi(std::string(Targets.back())))});
  unsigned Number = 0;
  for (std::string Symbol; std::cin >> Symbol; ++Number) {
    ptx::Kernel K;
    if (Failure F = Code.findKernel(Symbol, K)) {
      std::cout << Symbol << ": refused: " << *F << '\n';
      continue;
    }
    std::cout << Symbol << ": " << (K.AssumesNoRange ? "any" : "ranged")
              << (K.Verdict.Waits ? ", waits" : "")
              << (K.Verdict.Meeting.empty() ? ", splits" : ", whole: ")
              << K.Verdict.Meeting << '\n';
    ptx::TwinRecipe Recipe{Symbol + "_twin"};
    for (uint64_t I = 0; I < K.Variables.size(); ++I)
      Recipe.Addresses.push_back(140'000'000'000'000 + I * 4096);
    std::ofstream(concat(Argv[1], '/', Number, ".ptx")) << K.writeTwin(Recipe);
  }
}
