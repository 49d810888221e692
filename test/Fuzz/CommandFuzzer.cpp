//===- CommandFuzzer.cpp - Compile commands -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fuzzer.h"
#include "launchcheck/Nvcc/Command.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

bool holdsFor(std::string_view Input) {
  // A command names files to read, and has to stay in the current folder.
  if (contains(Input, "/"))
    return true;
  std::vector<std::string_view> Words = splitList(Input, ' ');
  Command Out;
  if (Failure F =
          translateCommand(std::vector<std::string>(Words.begin(), Words.end()),
                           ".", "a.cu", "compat", Out))
    return !F->empty();
  // The project's own command is run again, and must not replace its object.
  return !Out.Own.empty() &&
         std::find(Out.Own.begin(), Out.Own.end() - 1, "-o") ==
             Out.Own.end() - 1 &&
         (Out.Flags.back() == "cuda") == Out.IsCuda;
}
