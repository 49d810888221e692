//===- Run.h - What interpreting one function finds -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_RUN_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_RUN_H

#include "Engine/Trace.h"
#include "Memory/Loans.h"
#include "Source/Index.h"
#include "Values/Path.h"
#include "launchcheck/Analysis/ArchDependence.h"
#include "launchcheck/Rules/Rule.h"
#include "llvm/ADT/SetVector.h"

namespace launchcheck {

struct CallFrame {
  const CallFrame *Caller;
  const clang::FunctionDecl *Function;
  /// Null in the outermost frame.
  const clang::Expr *Call;
  unsigned Depth;
};

using Axes = std::array<const Term *, 3>;

/// What a model knows of a framework's loop, beside its launch.
struct LoopFacts {
  /// The faults that the framework never lets reach the driver.
  RuleSet Excluded;
  /// These are for Kokkos, which refuses a tile of more points than a
  /// multiprocessor has threads.
  /// \{
  std::string Label;
  llvm::SmallVector<const Term *, 3> Tile;
  const Term *TilePoints = nullptr;
  /// The block is the tile in reverse.
  bool IsReversed = false;
  /// Kokkos cuts this block.z, and skips the points beyond. It may not if the
  /// range is short, which is not known.
  bool SkipsPoints = false, MayBeShort = false;
  /// \}
};

/// A launch site, as it is reached in one context.
struct Visit {
  const LaunchSite *Site;
  const Term *Kernel;
  Axes Grid, Block;
  const Term *Shared;
  std::optional<Axes> Cluster;
  /// Launch attributes can give the driver other reasons to refuse.
  bool MayHaveAttributes = false;
  /// The most that they may allow.
  Permissions Modes;
  /// What the kernel is given. It is empty if that is not known.
  llvm::SmallVector<const Term *, 0> Arguments{};
  bool InLoop = false;
  /// It is reached if unseen code runs a lambda that it was handed. No proof or
  /// warning may rest on that.
  bool IsInKeptLambda = false;
  /// The part of Run::Changes that the program makes after it has called that
  /// lambda, though the run made them before.
  size_t FirstLaterChange = 0, EndOfLaterChanges = 0;
  const Path *Reached = nullptr;
  const CallFrame *Stack = nullptr;
  /// Set if a model gave the sizes, so that no proof may rest on them.
  std::shared_ptr<const LoopFacts> Modelled;

  /// The grid, the block, and the shared bytes.
  std::array<const Term *, 7> sizes() const {
    return {Grid[0], Grid[1], Grid[2], Block[0], Block[1], Block[2], Shared};
  }
  bool hasConstantSizes() const {
    return llvm::all_of(sizes(), [](const Term *T) { return T->constant(); });
  }
  /// One axis of a part of the launch, or with a negative axis all of them.
  llvm::ArrayRef<const Term *> sizes(Operand Part, int Axis = -1) const {
    if (Part == Operand::Shared)
      return Shared;
    if (Part == Operand::Cluster)
      return Cluster ? *Cluster : llvm::ArrayRef<const Term *>();
    llvm::ArrayRef<const Term *> All = Part == Operand::Grid ? Grid : Block;
    return Axis < 0 ? All : All.slice(Axis, 1);
  }
};

/// A call that sets a kernel's allowance or cluster requirements.
struct AttributeChange {
  const Term *Kernel;
  /// Null unless it is known to set the dynamic shared size.
  const Term *Bytes;
  const Term *Status;
  const Path *Reached;
  size_t VisitsBefore;
};

/// Owns the terms that it refers to.
struct Run {
  TermBuilder Terms;
  PathBuilder Paths{Terms};

  std::deque<CallFrame> Frames;

  std::vector<Visit> Visits;
  std::vector<AttributeChange> Changes;
  /// Each call that a model knows, and why it was not judged, or empty.
  std::vector<std::pair<const clang::Expr *, llvm::StringRef>> Loops;
  /// The tests of statuses alone whose failure ends the program.
  std::vector<const Term *> FatalChecks;
  /// The numbers that a model gave to calls in the outermost function and its
  /// lambdas, and to calls through pointers.
  std::vector<size_t> DirectCalls;
  /// How many of those come before the ones in kept lambdas.
  size_t CertainCalls = 0;
  /// Where those start that a kept lambda makes whatever it has captured.
  size_t FirstRepeatedCall = 0;
  /// Whether each was run to its end, every time.
  llvm::DenseMap<const clang::FunctionDecl *, bool> KeptLambdas;
  /// What the outermost function returns or constructs. It may be null.
  const Term *Result = nullptr;
  /// The addresses that it gives to functions of other files, the driver's
  /// aside.
  std::vector<const Term *> HandedOut;
  /// The counts that it adds to pointers.
  std::vector<const Term *> Offsets;
  struct UnseenCall {
    const Path *Reached;
    size_t VisitsBefore;
    /// A number that the program's own code is given, or null.
    const Term *Told;
  };
  /// One for each such number, and one for each path that has a call which is
  /// not followed.
  std::vector<UnseenCall> UnseenCalls;
  /// Set in a run of a kernel.
  std::optional<Trace> Traced;
  LoansByRead Loans;
  /// The functions whose addresses reach any unseen code.
  llvm::SmallPtrSet<const clang::FunctionDecl *, 8> Escaped;
  /// If so, the visits cover every way to reach their sites from the function,
  /// except through the functions that were skipped.
  bool Complete = true;
  llvm::SmallSetVector<const clang::FunctionDecl *, 4> Skipped;
  llvm::SmallPtrSet<const clang::Expr *, 8> FollowedCalls;

  /// \p V is one of its own visits.
  size_t positionOf(const Visit &V) const { return &V - Visits.data(); }
  /// The changes before \p V that are known to set a dynamic shared size.
  auto optInsBefore(const Visit &V) const {
    return llvm::make_filter_range(
        Changes, [this, &V](const AttributeChange &Change) {
          size_t Number = &Change - Changes.data();
          return Change.Bytes && Change.VisitsBefore <= positionOf(V) &&
                 (Number < V.FirstLaterChange || Number >= V.EndOfLaterChanges);
        });
  }
};

class ModelSet;

/// What holds of every call to a function.
struct CalleeFacts {
  /// Null if no call is followed.
  const clang::FunctionDecl *Definition = nullptr;
  /// It leads to no launch.
  bool IsHelper = false;
  bool IsInLibrary = false;
  bool IsNoReturn = false;
};

/// The same for a call that is not followed.
struct UnseenFunction {
  bool IsLibrarys = false;
  bool MayNeverReturn = false;
};

/// What the runs of one file share.
struct FileContext {
  clang::ASTContext &AST;
  const Index &Calls;
  const ArchDependence &Arch;
  ModelSet &Models;
  /// Helpers that ran out of budget once, and are not tried again.
  llvm::DenseSet<const clang::FunctionDecl *> CostlyHelpers;
  /// These are followed as if they led to a launch.
  llvm::DenseSet<const clang::FunctionDecl *> Wanted{};
  /// The answers of asksOutside.
  llvm::DenseMap<const clang::Stmt *, bool> AsksOutside{};
  /// Clang works these out anew each time that it is asked.
  /// \{
  /// A type has the place that its address gives it, until another takes that.
  std::array<std::pair<const clang::Type *, TermType>, 256> Types{};
  llvm::DenseMap<const clang::FunctionDecl *, CalleeFacts> Callees{};
  llvm::DenseMap<const clang::FunctionDecl *, UnseenFunction> Unseen{};
  /// \}
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_RUN_H
