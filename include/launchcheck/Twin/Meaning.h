//===- Meaning.h - What PTX means for a twin ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are allow-lists. New hardware brings new ways to see the physical
// shape, and what we have never heard of must not get a twin.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TWIN_MEANING_H
#define LAUNCHCHECK_TWIN_MEANING_H

#include "launchcheck/Twin/Flow.h"
#include <string>
#include <string_view>

namespace launchcheck {

/// What a piece of code means for a twin that contains it. Each reason
/// continues the words "the kernel", and is empty if it does not apply.
struct Judgement {
  /// The code could tell that it runs in another shape.
  std::string Refusal;
  /// The block's threads depend on each other.
  std::string Meeting;
  /// It may wait for another thread, of this block or of any other.
  bool Waits = false;
  /// It has an assert, whose message names the physical block and thread.
  bool Asserts = false;

  /// Keeps the first reason of each kind.
  void add(const Judgement &Other) {
    if (Refusal.empty())
      Refusal = Other.Refusal;
    if (Meeting.empty())
      Meeting = Other.Meeting;
    Waits |= Other.Waits;
    Asserts |= Other.Asserts;
  }
};

/// Each takes an opcode and its modifiers, as in "ld.global.u32".
/// \{
Judgement judgeInstruction(std::string_view Mnemonic);
flow::Access accessOfInstruction(std::string_view Mnemonic);
/// \}

/// Unset unless the driver supplies the function to every module.
std::optional<Judgement> judgeDriversFunction(std::string_view Name);
flow::Access accessOfDriversFunction(std::string_view Name);

/// \p Name has no '%'. A twin computes the index registers itself, so reading
/// the real ones is refused.
Judgement judgeSpecialRegister(std::string_view Name);

} // namespace launchcheck

#endif // LAUNCHCHECK_TWIN_MEANING_H
