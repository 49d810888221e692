//===- Twins.h - What the two device passes share -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_INSTRUMENT_TWINS_H
#define LAUNCHCHECK_LIB_INSTRUMENT_TWINS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace launchcheck {

/// On a twin that has yet to be judged. Its value is the kernel's symbol.
inline constexpr llvm::StringLiteral TwinAttribute = "launchcheck-twin";
/// On the copy of a callee or shared variable that only twins use.
inline constexpr llvm::StringLiteral CopyAttribute = "launchcheck-copy";

/// \p Root and the defined functions that it calls, directly or not.
llvm::SetVector<llvm::Function *> reachableFrom(llvm::Function &Root);

/// A guess from the IR, before the assembler has scheduled it.
unsigned estimateRegisters(llvm::Function &Kernel);

/// Records why a kernel has no twin, or none that can be split. \p Reason
/// continues the words "the kernel".
void emitReason(llvm::Function &Kernel, llvm::StringRef Reason);

/// What a piece of code means for a twin that contains it. Each reason
/// continues the words "the kernel", and is empty if it does not apply.
struct Judgement {
  /// The code could tell that it runs in another shape.
  std::string Refusal;
  /// The block's threads depend on each other.
  std::string Meeting;
  /// It reads memory in a way that a loop could use to wait.
  bool Polls = false;
};

Judgement judgeTwin(llvm::Function &Twin);
Judgement judgeAssembly(llvm::StringRef Text);
Judgement judgeSpecialRegister(llvm::StringRef Name);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_INSTRUMENT_TWINS_H
