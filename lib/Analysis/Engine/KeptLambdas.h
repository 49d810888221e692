//===- KeptLambdas.h - Lambdas that unseen code may run -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A lambda that is handed to std::function or std::visit is run from where its
// captures are not known. So it is also run here, with the values that they had
// when it was handed over. It may never run so, and no proof rests on this.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_KEPTLAMBDAS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_KEPTLAMBDAS_H

#include "Engine/UnseenCalls.h"

namespace launchcheck {

struct Frame;
class Machine;

class KeptLambdas {
public:
  explicit KeptLambdas(Machine &M) : M(M) {}

  /// A call that has just been made.
  struct Handover {
    const clang::Expr *Call;
    /// The object that it constructs or is a member call of, or null.
    const Term *This;
    State Before;
    /// The frames that the run had before it.
    size_t Frames;
  };

  /// Keeps each lambda in the object at \p Address that the call did not run.
  void keep(const Handover &Given, const Term *Address,
            const clang::CXXRecordDecl *Class);

  /// A library is about to run \p Operator in \p New, and may have lost track
  /// of its closure. Returns whether a kept one will stand for that call.
  bool noteCall(const clang::FunctionDecl *Operator, const Frame &New);

  /// A call has been made that may call, copy or pass on an object that holds a
  /// lambda. \p SizeBefore is size() before it, if it was followed.
  void noteUse(const UnseenCall &Call, std::optional<size_t> SizeBefore) {
    if (!Holders.empty())
      updateHolders(Call, SizeBefore);
  }

  size_t size() const { return All.size(); }
  /// Takes back those of code that was only tried.
  void truncate(size_t Size) { All.truncate(Size); }

  /// Runs those that lead to a launch, once the run itself has ended.
  void run();
  /// Runs those that call other files again, with nothing known of their
  /// captures and arguments. It keeps only their calls. One in an object such
  /// as a std::function is run only where that object is called.
  void runWithoutCaptures();

private:
  /// A handover, or a call of what was handed over.
  struct Kept {
    const clang::FunctionDecl *Operator;
    const Term *Closure;
    const clang::Expr *Call;
    const CallFrame *Caller;
    State Before;
    /// The part of Memory::targets that may come before it runs.
    size_t FirstStore, EndOfStores = SIZE_MAX;
    /// The same for Run::Changes.
    size_t EndOfChanges = SIZE_MAX;
    /// Set for a call. It has what each parameter holds, or null for anything.
    std::optional<Arguments> Given{};
    /// It may have been run before.
    bool MayRepeat = true;
    /// It is a call, and every way to it leads through the handover.
    bool FollowsHandover = false;
    /// What it wrote beyond its own locals, once it has been run.
    llvm::SmallVector<const Term *, 0> Stores{};
  };

  /// An object such as a std::function, with a copy of a closure.
  struct Holder {
    /// Null once it has been given another.
    const Term *Address;
    const Term *Closure;
    /// How often the run has called it.
    unsigned Calls = 0;
    bool IsCopied = false;
    /// Code that is not followed may call it.
    bool IsPassedOn = false;
  };

  /// What the run had done when a round of lambdas began.
  struct Start {
    size_t Stores, Changes;
  };

  void add(Kept Lambda);
  void addCall(Kept Lambda, Arguments Given);
  void addHolder(const Term *Address, const Term *Closure);
  void updateHolders(const UnseenCall &Call, std::optional<size_t> SizeBefore);
  void callHolder(const Term *Closure, const UnseenCall &Call);
  bool areAllCallsSeen(const Term *Closure) const;
  bool isWanted(const Kept &Lambda) const;
  void enter(const Kept &Lambda, Frame &Outer);
  void run(Kept &Lambda, llvm::ArrayRef<Kept> Round, Start From);
  void runRound(llvm::MutableArrayRef<Kept> Round);

  Machine &M;
  llvm::SmallVector<Kept, 0> All;
  llvm::SmallVector<Holder, 0> Holders;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_KEPTLAMBDAS_H
