//===- ImageFuzzer.cpp - Fuzzes fat binaries, cubins and PTX --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fuzzer.h"
#include "launchcheck/Ptx/Program.h"

using namespace launchcheck;

bool holdsFor(std::string_view Input) {
  ptx::Program Code({Input}, {90, 90});
  ptx::Kernel K;
  if (Failure Reason = Code.findKernel("k", K))
    return !Reason->empty();
  if (Failure Reason = K.checkShape({{2, 70000, 1}, {1, 1, 128}});
      Reason && Reason->empty())
    return false;
  // Whatever is accepted has a twin that takes the shape.
  std::string Twin =
      K.writeTwin({"twin", std::vector<uint64_t>(K.Variables.size(), 4096)});
  return Twin.find("shape[") != std::string::npos;
}
