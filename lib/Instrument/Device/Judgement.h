//===- Judgement.h - What code means for a twin ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_JUDGEMENT_H
#define LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_JUDGEMENT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace launchcheck {

/// What a piece of code means for a twin that contains it. Each reason
/// continues the words "the kernel", and is empty if it does not apply.
struct Judgement {
  /// The code could tell that it runs in another shape.
  std::string Refusal;
  /// The block's threads depend on each other.
  std::string Meeting;
  /// It reads memory in a way that a loop could use to wait.
  bool Polls = false;
  /// It may wait for another thread, of this block or of any other.
  bool Waits = false;

  /// Keeps the first reason of each kind.
  void add(const Judgement &Other) {
    if (Refusal.empty())
      Refusal = Other.Refusal;
    if (Meeting.empty())
      Meeting = Other.Meeting;
    Polls |= Other.Polls;
    Waits |= Other.Waits;
  }
};

Judgement judgeAssembly(llvm::StringRef Text);
Judgement judgeSpecialRegister(llvm::StringRef Name);

/// Whether the assembly declares a register or a fixed label outside braces.
bool declaresInFunction(llvm::StringRef Text);

/// Whether \p Symbol is one of the words of the assembly \p Text.
bool assemblyNames(llvm::StringRef Text, llvm::StringRef Symbol);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_JUDGEMENT_H
