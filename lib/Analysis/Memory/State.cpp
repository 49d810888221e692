//===- State.cpp - The state of the program at one point ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory/State.h"

using namespace launchcheck;

void CertainState::print(llvm::raw_ostream &OS) const {
  Values.forEach([&](const Term *Object, const Term *Value) {
    if (Value)
      OS << *Object << " holds " << *Value << '\n';
    else
      OS << *Object << " has escaped\n";
  });
}

void PresumedState::print(llvm::raw_ostream &OS) const {
  Values.forEach([&](const Term *Address, const Term *Value) {
    OS << *Address << " presumably holds " << *Value << '\n';
  });
}

void State::print(llvm::raw_ostream &OS) const {
  if (!Reached) {
    OS << "unreachable\n";
    return;
  }
  Reached->print(OS);
  Certain.print(OS);
  Presumed.print(OS);
}

void State::dump() const { print(llvm::errs()); }

void WriteLog::record(State &S, const Term *Address, const Term *Value) {
  S.Writes = &Trails.emplace_back(
      Trail{S.Writes, S.Writes ? S.Writes->Length + 1 : 1, Address});
  Writes.push_back({Address, Value});
}
