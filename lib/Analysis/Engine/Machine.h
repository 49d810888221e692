//===- Machine.h - Control flow within one run ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_MACHINE_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_MACHINE_H

#include "Engine/Budget.h"
#include "Engine/Destructors.h"
#include "Engine/Globals.h"
#include "Engine/KeptLambdas.h"
#include "Engine/Loops.h"
#include "Engine/Model.h"
#include "Engine/UnseenCalls.h"

namespace launchcheck {

/// A call that is being followed.
struct Frame {
  const CallFrame *Trace = nullptr;
  /// The address of each variable, or of what it refers to.
  llvm::SmallDenseMap<const clang::ValueDecl *, const Term *, 8> Variables;
  const Term *This = nullptr;
  Destructors Pending;

  /// The states that have jumped, and wait for their target.
  llvm::SmallVector<std::pair<State, const Term *>, 2> Returns;
  llvm::SmallVector<std::pair<State, const clang::LabelDecl *>, 0> Gotos;
  States *Breaks = nullptr, *Continues = nullptr;

  using JumpCount = std::pair<size_t, size_t>;
  JumpCount farJumps() const { return {Returns.size(), Gotos.size()}; }
  /// Takes back the returns and gotos of code that was only tried.
  void dropFarJumps(JumpCount Kept) {
    Returns.truncate(Kept.first);
    Gotos.truncate(Kept.second);
  }
};

/// The state that the functions of Expressions.h, Statements.h and their kin
/// move through the code. It joins the arms of a branch into select terms, so
/// it does not enumerate paths.
class Machine final : public Environment {
public:
  Machine(FileContext &File, Run &Out) : Environment(File, Out) {}

  using Environment::InConstant;
  using Environment::Out;
  using Environment::Presume;
  using Environment::S;
  using Environment::Store;

  Frame *Current = nullptr;
  Budget Spent;
  GlobalTable Globals{*this};
  KeptLambdas Lambdas{*this};
  LoopRunner Loops{*this};
  UnseenCalls Unseen{*this};

  /// Pays for one step. Returns false if the point cannot be reached.
  bool step();
  /// Ends the run, so that nothing is proved from it.
  void giveUp();
  /// The program does not continue from here.
  void kill();
  /// It does, but other states stand for those runs.
  void dropPath();
  /// No finding may take it that the program continues from here.
  void assumeUnknownCondition();
  /// It continues only if \p Condition holds, which findings take it to.
  void assumeCheckPasses(const Term *Condition);
  /// Whether the path has gained a condition since an earlier result of this.
  size_t kills() const { return Kills; }
  /// The same for whether the program may have ended.
  size_t aborts() const { return Aborts; }
  /// Whether this parse may have other code than will run. So it is for host
  /// code on the device side, and for a kernel on any, if it tests
  /// __CUDA_ARCH__.
  /// \{
  bool variesByTarget(clang::SourceRange Code) const;
  bool variesByTarget(const clang::FunctionDecl *Definition) const;
  bool variesByTarget(const clang::ValueDecl *Constant) const;
  /// \}

  /// How many visits and accesses there are.
  struct Sightings {
    size_t Visits, Accesses;
  };
  Sightings sightings() const {
    return {Out.Visits.size(), Out.Traced ? Out.Traced->Accesses.size() : 0};
  }
  /// Drops the later ones, which are of code that was only tried.
  void takeBack(Sightings Kept);

  void assume(const Term *Condition, bool Truth) {
    S = Store.assume(S, Condition, Truth);
  }
  /// Runs both arms, and joins them. \p InFirst is as for Memory::merge.
  void branch(const Term *Condition, llvm::function_ref<void()> IfTrue,
              llvm::function_ref<void()> IfFalse,
              const Term **InFirst = nullptr);
  const Term *choose(const Term *Condition,
                     llvm::function_ref<const Term *()> IfTrue,
                     llvm::function_ref<const Term *()> IfFalse);

  /// A count that stays the same while all control flows on to the next point.
  size_t departures() const;
  /// The returns, breaks and the like that are on their way.
  size_t jumps() const;
  void rejoin(const States &Others);
  /// If no control has left since \p Entry, its conditions are all that hold.
  void rejoin(const States &Others, const Path *Entry,
              size_t DeparturesAtEntry);
  /// Takes the conditions since \p Since to hold in any ordinary run.
  void markIncidental(const Path *Since) {
    S.Reached = Out.Paths.markIncidental(S.Reached, Since);
  }

private:
  bool isLikelyFatal(const Term *Condition, size_t Jumps, size_t Returns) const;
  void noteCall(size_t Number, bool IsIndirect) override;
  void visit(Visit V) override;
  void destroy(clang::QualType Type) override {
    Destructors::runNow(*this, Type);
  }
  const Term *callUnseen(const clang::CallExpr *Call,
                         const Arguments &Values) override {
    return Unseen.call({Call, Call->getDirectCallee(), nullptr, Values});
  }
  const Term *makeCall(const clang::CallExpr *Call, const Term *This,
                       llvm::ArrayRef<const Term *> Values) override;
  const Term *evaluate(const clang::Expr *E) override;
  Arguments evaluateArguments(const clang::CallExpr *Call) override;
  const Term *allocate(const clang::CXXNewExpr *E,
                       const clang::FunctionDecl *Within,
                       llvm::ArrayRef<const Term *> Values) override;

  size_t Aborts = 0;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_MACHINE_H
