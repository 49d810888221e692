//===- Import.h - The nodes of summaries, as terms ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_IMPORT_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_IMPORT_H

#include "Project/Links.h"
#include "Values/Path.h"
#include "Values/TermBuilder.h"
#include <functional>

namespace launchcheck {

/// Gives the part of a value that is at a path. Null if it is not known.
using Parts = std::function<const Term *(llvm::StringRef Path, TermType)>;

/// Makes terms in one builder.
class Importer {
public:
  /// With \p TrustsPresumptions, what is presumed becomes the value itself.
  Importer(Links &Others, TermBuilder &Terms, bool TrustsPresumptions)
      : Others(Others), Terms(Terms), TrustsPresumptions(TrustsPresumptions) {}

  /// One call of a summarized function.
  class Scope {
    friend class Importer;

    const summary::File *File;
    Parts Arguments;
    summary::NodeId Reached;
    bool IsOutermostCaller = false;
    std::map<std::tuple<summary::NodeId, std::string, unsigned>, const Term *>
        Known;
    std::map<uint64_t, Parts> Results;
  };

  /// \p Reached is the path within it, which conditions() gives.
  Scope &enter(const summary::File *File, Parts Arguments,
               summary::NodeId Reached = 0);

  /// Enters each caller, and gives the arguments that \p Chain leads to.
  Parts follow(const CallChain &Chain);

  const Term *value(Scope &S, summary::NodeId Id) {
    return part(S, Id, "", S.File->Nodes[Id].Type);
  }

  struct Condition {
    const Term *Value;
    bool IsIncidental;
  };
  /// Those of the scopes so far, from the outermost in.
  std::vector<Condition> conditions();

  /// The result of a function, or a global. Empty if it is not known.
  Parts valueOf(llvm::StringRef Symbol, Parts Arguments);

  /// Whether a term so far has the result of a function, or a global's value.
  bool isInformed() const { return IsInformed; }
  /// The unknowns that stand for the arguments of the outermost function.
  bool isOpen(const Term *T) const { return Open.contains(T); }

private:
  Parts partsOf(Scope &S, summary::NodeId Id);
  const Term *part(Scope &S, summary::NodeId Id, llvm::StringRef Path,
                   TermType Type);
  const Term *convert(Scope &S, const summary::Node &N, llvm::StringRef Path,
                      TermType Type);
  const Term *resolve(Scope &S, const summary::Node &N, llvm::StringRef Path,
                      TermType Type);

  Links &Others;
  TermBuilder &Terms;
  bool TrustsPresumptions;
  std::deque<Scope> Scopes;
  llvm::SmallPtrSet<const Term *, 8> Open;
  unsigned Nesting = 0;
  bool IsInformed = false, InCondition = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_IMPORT_H
