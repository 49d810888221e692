//===- SuppressionsFuzzer.cpp - Suppression files -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fuzzer.h"
#include "Report/Suppressions.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

bool holdsFor(std::string_view Input) {
  std::string WithReturns;
  for (char C : Input)
    WithReturns += C == '\n' ? "\r\n" : std::string(1, C);
  Suppressions Plain, Saved, Extended;
  std::vector<Frame> Frames{
      {{"src/a.cu", 1}, "main", nullptr, "/lib/libvendor.so"}};
  auto Matches = [&](const Suppressions &S) {
    return S.matches(Rule::GridDim, "_Z4fillPi", Frames);
  };
  // Line ends change nothing, and a bad line costs no other.
  Extended.parse(concat(Input, "\ngrid-dim:kernel:fill"), "file");
  return Plain.parse(Input, "file") == Saved.parse(WithReturns, "file") &&
         Matches(Plain) == Matches(Saved) && Matches(Extended);
}
