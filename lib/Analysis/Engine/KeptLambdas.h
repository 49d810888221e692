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

#include "Engine/Environment.h"

namespace launchcheck {

struct Frame;
class Machine;

class KeptLambdas {
public:
  explicit KeptLambdas(Machine &M) : M(M) {}

  /// A call that has just been made.
  struct Handover {
    const clang::Expr *Call;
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

  size_t size() const { return All.size(); }
  /// Takes back those of code that was only tried.
  void truncate(size_t Size) { All.truncate(Size); }

  /// Runs those that lead to a launch, once the run itself has ended.
  void run();

private:
  struct Kept {
    const clang::FunctionDecl *Operator;
    const Term *Closure;
    const clang::Expr *Call;
    const CallFrame *Caller;
    State Before;
    /// The part of Memory::targets that may come before it runs.
    size_t FirstStore, EndOfStores = SIZE_MAX;
    /// What each parameter holds, if the call itself was seen.
    std::optional<Arguments> Given{};
  };

  void add(Kept Lambda);
  void run(const Kept &Lambda, size_t EndOfStores);

  Machine &M;
  llvm::SmallVector<Kept, 0> All;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_KEPTLAMBDAS_H
