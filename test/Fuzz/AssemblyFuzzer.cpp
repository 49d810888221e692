//===- AssemblyFuzzer.cpp - Inline PTX ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fuzzer.h"
#include "launchcheck/Twin/Assembly.h"

using namespace launchcheck;

bool holdsFor(std::string_view Input) {
  // No text can hide what follows it, once its comments are closed.
  std::string Closed = std::string(Input) + "\n*/\n;";
  Judgement Barrier = judgeAssembly(Closed + "bar.sync 0;");
  return !judgeAssembly(Closed + "mov.u32 r, %ctaid.y;").Refusal.empty() &&
         !(Barrier.Refusal.empty() && Barrier.Meeting.empty()) &&
         assemblyNames(Closed + "tile", "tile");
}
