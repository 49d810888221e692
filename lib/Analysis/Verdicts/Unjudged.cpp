//===- Unjudged.cpp - The frameworks' loops that were not judged ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Unjudged.h"
#include "Source/Route.h"
#include "Values/ForFindings.h"
#include "Verdicts/Place.h"

using namespace clang;
using namespace launchcheck;

static bool hasSizes(const Visit &V) {
  auto IsLost = [&](Operand Part) {
    return llvm::any_of(ForFindings::unknownsOf(V.sizes(Part)),
                        [](const Term *U) { return U->isLost(); });
  };
  return !IsLost(Operand::Block) && (V.Modelled || !IsLost(Operand::Grid));
}

void UnjudgedCalls::note(const Run &R) {
  for (const Visit &V : R.Visits)
    if (const Expr *Call = usersLaunch(V, File).second; Call && hasSizes(V))
      Reasons.try_emplace(Call);
  for (auto [Call, Reason] : R.Loops)
    if (StringRef &Known = Reasons[Call]; Known.empty())
      Known = Reason;
}

std::vector<Diagnosis::Remark> UnjudgedCalls::list() const {
  constexpr StringRef NotFollowed =
      "the framework computes the sizes in a way that is not followed";
  std::vector<Diagnosis::Remark> Calls;
  for (const auto &[F, Info] : File.Calls.Functions) {
    if (!Info.Relevant || File.Calls.Users.holds(F->getLocation()))
      continue;
    for (const Expr *E : llvm::make_first_range(Info.Calls)) {
      const auto *Call = dyn_cast<CallExpr>(E);
      StringRef Reason = Reasons.lookup_or(E, NotFollowed);
      if (Call && !Reason.empty() &&
          File.Calls.Users.holds(Call->getBeginLoc()) &&
          Route::find(Call, File.Calls))
        Calls.push_back({Call->getBeginLoc(), Reason.str()});
    }
  }
  return Calls;
}
