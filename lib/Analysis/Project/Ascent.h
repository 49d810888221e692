//===- Ascent.h - From a launch up through its callers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These work on summaries alone, so that a clean file is parsed only once.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_ASCENT_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_ASCENT_H

#include "Engine/Run.h"
#include "Project/Import.h"

namespace launchcheck {

/// A visit of a summary, as one chain of calls reaches it.
class Instance {
public:
  Instance(InFile<summary::Visit> From, const CallChain &Chain, Links &Others,
           bool TrustsPresumptions);

  /// They cost far more than the sizes do. The visit then has no path if they
  /// cannot hold.
  void assumeConditions();

  /// Whether the callers of the outermost function have a part in \p Sizes.
  bool dependsOnCallers(llvm::ArrayRef<const Term *> Sizes) const;

  /// Whether a value from another file has a part in any size.
  bool isInformed() const { return IsInformed; }

  /// It has no site and no stack.
  Visit V{};

private:
  TermBuilder Terms;
  PathBuilder Paths{Terms};
  Importer Import;
  bool IsInformed;
};

/// Goes from one visit to its callers, and on to theirs.
class Ascent {
public:
  Ascent(InFile<summary::Visit> V, Links &Others) : V(V), Others(Others) {}

  const InFile<summary::Visit> V;
  Links &Others;

  const CallChain &chain() const { return Chain; }
  /// The file's own analysis has followed the calls within it.
  bool crossesFiles() const;
  InFile<summary::Function> outermost() const;
  Links::Callers callers() const { return Others.callersOf(outermost()); }

  /// Whether \p Holds for each chain that is one call longer. False beyond the
  /// limits of the search. The repeats among the calls add nothing to advice.
  bool allCallers(llvm::function_ref<bool()> Holds, bool WithRepeats = false);

private:
  CallChain Chain;
  unsigned Chains = 0;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_ASCENT_H
