//===- Destructors.h - The objects that a call has yet to destroy ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_DESTRUCTORS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_DESTRUCTORS_H

#include "Engine/Environment.h"

namespace launchcheck {

class Machine;

/// A destructor is not followed. It counts as unseen code that gets every
/// address within its object.
class Destructors {
public:
  void expect(Machine &M, const Term *Address, clang::QualType Type);
  /// Whether leaving a scope of this call may run unseen code.
  bool any() const { return Any; }

  /// Stands for the objects that are live now.
  unsigned mark() const { return MayEndProgram.size(); }
  /// Ends the objects that were made since \p Mark.
  void run(Machine &M, unsigned Mark);
  /// The effects of ending them all at a jump. Other paths still have them.
  void runForJump(Machine &M) const;
  /// The effects of ending an object that no scope owns. If there may be none,
  /// a destructor that only checks for errors is taken to return.
  static void runNow(Machine &M, clang::QualType Type,
                     bool MayBeAbsent = false);

private:
  void add(clang::QualType Type, bool MayBeAbsent = false);
  void applyEffects(Machine &M, unsigned Mark) const;

  bool Any = false;
  /// For each live object whose destructor is the program's own code.
  llvm::SmallVector<bool, 4> MayEndProgram;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_DESTRUCTORS_H
