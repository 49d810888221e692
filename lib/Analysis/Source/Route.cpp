//===- Route.cpp - The calls from a framework's loop to its launch --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/Route.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace launchcheck;

namespace {
class RouteFinder {
public:
  explicit RouteFinder(const Index &Calls) : Calls(Calls) {}

  std::optional<Route> run(const CallExpr *Call) {
    enter(Call, Call->getDirectCallee());
    return Found.Site ? std::optional(Found) : std::nullopt;
  }

private:
  void enter(const Expr *Call, const FunctionDecl *Callee) {
    constexpr unsigned MostSteps = 32;
    if (!Callee || !Calls.info(Callee).Relevant || !Callee->hasBody(Callee) ||
        Calls.Users.holds(Callee->getLocation()) ||
        Current.size() == MostSteps || !Entered.insert(Callee).second)
      return;
    Current.push_back({Call, Callee});
    walk(Callee->getBody());
    Current.pop_back();
  }

  void walk(const Stmt *S) {
    if (!S)
      return;
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const auto *Site = Calls.Sites.find(Call);
      if (Site == Calls.Sites.end()) {
        enter(Call, Call->getDirectCallee());
      } else if (!Found.Site) {
        Found.Steps = Current;
        Found.Site = &Site->second;
      }
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      enter(Construct, Construct->getConstructor());
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(S);
               Name && Name->getDecl()->hasAttr<CUDAGlobalAttr>()) {
      Found.Kernels.insert(
          Name->getDecl()->getAsFunction()->getCanonicalDecl());
    }
    for (const Stmt *Child : S->children())
      walk(Child);
  }

  const Index &Calls;
  Route Found;
  SmallVector<Route::Step, 8> Current;
  llvm::SmallPtrSet<const FunctionDecl *, 16> Entered;
};
} // namespace

std::optional<Route> Route::find(const CallExpr *Call, const Index &Calls) {
  return RouteFinder(Calls).run(Call);
}
