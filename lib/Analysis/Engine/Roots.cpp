//===- Roots.cpp - Which functions to interpret ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Roots.h"
#include "Engine/Interpreter.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::isOnlyDefinition(const FunctionDecl *F) {
  return F->isExternallyVisible() && F->isDefined() &&
         !F->getDefinition()->isInlined() && !F->isTemplateInstantiation();
}

std::optional<RootKind> launchcheck::rootKindOf(const FunctionDecl *F,
                                                const FunctionInfo &Info) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (isOnlyDefinition(F))
    return RootKind::Entry;
  if (Info.AddressTaken || Info.NamedByGlobal ||
      (Method && (Method->isVirtual() || isa<CXXDestructorDecl>(Method))))
    return RootKind::Indirect;
  return Info.Calls.empty() ? std::optional(RootKind::Entry) : std::nullopt;
}

namespace {
class Scheduler {
public:
  using Consumer = llvm::function_ref<void(const FunctionDecl *, RootKind,
                                           std::unique_ptr<Run>)>;

  Scheduler(FileContext &File, Consumer Consume)
      : File(File), Consume(Consume) {
    for (const auto &[F, Info] : File.Calls.Functions) {
      if (!Info.Relevant || !F->isDefined())
        continue;
      Relevant.push_back(F);
      for (const auto &[Call, Caller] : Info.Calls)
        Callees[Caller].insert(F);
    }
  }

  void run() {
    for (const FunctionDecl *F : Relevant)
      if (std::optional<RootKind> Kind = rootKindOf(F, File.Calls.info(F)))
        add(F, *Kind);
    drain();
    for (const FunctionDecl *F : Relevant)
      if (hasUnseenCalls(F) && mattersToProofs(F))
        add(F, RootKind::ProofOnly);
    drain();
  }

private:
  bool hasUnseenCalls(const FunctionDecl *F) const {
    return !File.Calls.isClosed(F) ||
           llvm::any_of(File.Calls.info(F).Calls, [&](auto Call) {
             return !Followed.contains(Call.first);
           });
  }

  /// A function that only passes values on to other roots adds nothing to them.
  bool mattersToProofs(const FunctionDecl *F) {
    return File.Calls.info(F).UsesKernel ||
           llvm::any_of(Callees[F],
                        [&](const FunctionDecl *Callee) {
                          return File.Calls.isClosed(Callee);
                        }) ||
           File.Calls.isClosed(F);
  }

  void add(const FunctionDecl *F, RootKind Kind) {
    if (F->isDefined() && Added.insert(F).second)
      Queue.emplace_back(F, Kind);
  }

  void drain() {
    for (; !Queue.empty(); Queue.pop_front()) {
      auto [Root, Kind] = Queue.front();
      std::unique_ptr<Run> Result = interpretFunction(File, Root);
      Followed.insert_range(Result->FollowedCalls);
      // A call that was not followed may never be made.
      RootKind Below = std::max(Kind, RootKind::Unfollowed);
      for (const FunctionDecl *Callee : Result->Skipped)
        add(Callee, Below);
      if (!Result->Complete)
        for (const FunctionDecl *Callee : Callees[Root])
          add(Callee, Below);
      Consume(Root, Kind, std::move(Result));
    }
  }

  FileContext &File;
  Consumer Consume;
  std::vector<const FunctionDecl *> Relevant;
  llvm::DenseMap<const FunctionDecl *,
                 llvm::SmallSetVector<const FunctionDecl *, 2>>
      Callees;
  llvm::DenseSet<const FunctionDecl *> Added;
  llvm::DenseSet<const Expr *> Followed;
  std::deque<std::pair<const FunctionDecl *, RootKind>> Queue;
};
} // namespace

void launchcheck::interpretRoots(FileContext &File,
                                 Scheduler::Consumer Consume) {
  Scheduler(File, Consume).run();
}
