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

static constexpr StringLiteral EntryPattern =
    "Compiling entry function '([^']+)' for '([^']+)'";

void launchcheck::parsePtxasLog(std::string_view Log, Profile &Out,
                                std::string_view LinkedFor) {
  const Regex Entry(LinkedFor.empty() ? StringRef(EntryPattern)
                                      : "Function properties for '([^']+)'"),
      Used("[Uu]sed ([0-9]+) registers"), Shared("([0-9]+) bytes smem");
  KernelProfile K;
  for (StringRef Line : split(Log, '\n')) {
    SmallVector<StringRef, 3> Groups;
    if (Entry.match(Line, &Groups)) {
      K = {Groups[1].str(),
           parseArchitecture(LinkedFor.empty() ? Groups[2]
                                               : StringRef(LinkedFor))
               .value_or(Device())
               .Capability};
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

std::set<std::string> launchcheck::assembledTargets(std::string_view Log) {
  const Regex Entry(EntryPattern);
  std::set<std::string> Targets;
  for (StringRef Line : split(Log, '\n'))
    if (SmallVector<StringRef, 3> Groups; Entry.match(Line, &Groups))
      Targets.insert(Groups[2].str());
  return Targets;
}

std::vector<std::string> launchcheck::undefinedSymbols(std::string_view Log) {
  const Regex Undefined("Undefined reference to '([^']+)'");
  std::vector<std::string> Symbols;
  for (StringRef Line : split(Log, '\n'))
    if (SmallVector<StringRef, 2> Groups; Undefined.match(Line, &Groups))
      Symbols.push_back(Groups[1].str());
  return Symbols;
}
