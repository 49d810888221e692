//===- Ptxas.cpp - Register counts from ptxas -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Nvcc/Ptxas.h"
#include "launchcheck/Rules/Check.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace launchcheck;

void launchcheck::parsePtxasLog(std::string_view Log, Profile &Out) {
  const Regex Entry("Compiling entry function '([^']+)' for '([^']+)'"),
      Used("Used ([0-9]+) registers"), Shared("([0-9]+) bytes smem");
  KernelProfile K;
  for (StringRef Line : split(Log, '\n')) {
    SmallVector<StringRef, 3> Groups;
    if (Entry.match(Line, &Groups)) {
      K = {Groups[1].str(),
           parseArchitecture(Groups[2]).value_or(Device()).Capability};
    } else if (!K.Symbol.empty() && Used.match(Line, &Groups) &&
               to_integer(Groups[1], K.Registers, 10)) {
      if (Shared.match(Line, &Groups))
        to_integer(Groups[1], K.StaticShared, 10);
      K.LargestBlock =
          threadsFittingRegisters(K.Registers, architecture(K.Capability));
      Out.add(K);
      K = {};
    }
  }
}
