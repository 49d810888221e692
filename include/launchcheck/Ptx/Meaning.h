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

#ifndef LAUNCHCHECK_PTX_MEANING_H
#define LAUNCHCHECK_PTX_MEANING_H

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

/// \p Instruction starts with the opcode, and \p Statement holds all of its
/// modifiers.
Judgement judgeInstruction(std::string_view Instruction,
                           std::string_view Statement);

/// \p Name has no '%'. A twin computes the index registers itself, so reading
/// the real ones is refused.
Judgement judgeSpecialRegister(std::string_view Name);

} // namespace launchcheck

#endif // LAUNCHCHECK_PTX_MEANING_H
