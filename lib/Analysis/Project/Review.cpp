//===- Review.cpp - What a project's callers say of advice ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/Review.h"
#include "Checks/InputRule.h"
#include "Project/Ascent.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "launchcheck/Advice/Likelihood.h"
#include "launchcheck/Analysis/Conversion.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;
using llvm::ArrayRef;

namespace {
/// One instance of advice, and one of its visits.
class Reviewer {
public:
  Reviewer(const Advice &Own, InFile<summary::Visit> V, Links &Others,
           ArrayRef<InputRange> Declared)
      : Own(Own), V(V), Others(Others), Declared(Declared),
        Resources(Own.Resources) {
    if (Own.Part == Operand::Shared && !V->Kernel.empty() &&
        !startsWith(V->Kernel, ":") &&
        llvm::none_of(V.File->OptIns, [&](const auto &Each) {
          return Each.first == V->Kernel && Each.second;
        }))
      if (std::optional<uint64_t> Elsewhere = Others.largestOptIn(V->Kernel);
          !Elsewhere || Elsewhere > Resources.SharedAllowance)
        Resources.SharedAllowance = Elsewhere;
  }

  bool isHarmless() {
    Ascent Way(V, Others);
    return isHarmless(Way);
  }

  /// The advice as each caller that gives the size a value has it.
  struct Origins {
    std::vector<std::pair<Advice, InFile<summary::Call>>> Found;
    /// Calls whose values were lost, or that lie beyond the limits of the
    /// search.
    std::vector<Note> Unjudged;
    bool HasCallers = false, AreAll = true;
  };

  Origins findOrigins() {
    Origins Out;
    Ascent Way(V, Others);
    findOrigins(Way, std::nullopt, Out);
    return Out;
  }

private:
  SymbolicLaunch launchOf(const Instance &Here) const {
    return {Here.V, nullptr, Target, Declared, Own.Shown.Kernel, Resources};
  }

  bool isHarmless(Ascent &Way) {
    Instance Here(V, Way.chain(), Others, /*TrustsPresumptions=*/false);
    Here.assumeConditions();
    return !Here.V.Reached || Applied.isHarmless(launchOf(Here), Own) ||
           (Way.callers().AreAll &&
            Way.allCallers([&] { return isHarmless(Way); }));
  }

  static bool isWholeShape(ArrayRef<const Term *> Sizes) {
    return llvm::all_of(Sizes, [](const Term *Size) {
      const auto *Axis = llvm::dyn_cast<UnknownTerm>(Size->canonical());
      return Axis && kindOf(Axis, nullptr) == InputKind::Shape;
    });
  }

  /// \p Chooser is the first call so far that does more than hand a dim3 on.
  void findOrigins(Ascent &Way, std::optional<InFile<summary::Call>> Chooser,
                   Origins &Out) {
    Instance Here(V, Way.chain(), Others, /*TrustsPresumptions=*/true);
    ArrayRef<const Term *> Sizes = Here.V.sizes(Own.Part, Own.Axis);
    if (!Chooser && !Way.chain().empty() && !isWholeShape(Sizes))
      Chooser = Way.chain().back();
    Links::Callers Callers =
        Here.dependsOnCallers(Sizes) ? Way.callers() : Links::Callers{{}, true};
    Out.AreAll &=
        Callers.AreAll || (Callers.Calls.empty() && !Way.chain().empty());
    Out.HasCallers |= !Callers.Calls.empty();
    if (!Callers.Calls.empty() && Way.allCallers([&] {
          findOrigins(Way, Chooser, Out);
          return Own.IsPassedOn || Out.Found.size() < Enough;
        }))
      return;
    if (Way.chain().empty() && Out.HasCallers && Own.IsPassedOn)
      Out.Unjudged.push_back(
          {Own.Shown.Where, "the wrapper has more callers than are followed"});
    Out.AreAll &= Callers.Calls.empty();
    if (Way.chain().empty() || (!Callers.Calls.empty() && !Own.IsPassedOn))
      return;
    InFile<summary::Call> Call = Own.IsPassedOn
                                     ? Chooser.value_or(Way.chain().back())
                                     : Way.chain().back();
    Here.assumeConditions();
    std::optional<std::vector<Requirement>> Required =
        Here.V.Reached ? requirementsOf(Here.V.Reached) : std::nullopt;
    size_t Before = Out.Found.size();
    if (Required)
      for (const InputFault &F :
           Applied.find(InputSearch(launchOf(Here), *Required)))
        if (Own.Shown.Id != Rule::UnboundedDim ||
            (F.Part == Own.Part &&
             (F.Part != Operand::Grid || F.Axis == Own.Axis)))
          Out.Found.emplace_back(adopt(F), Call);
    if (Out.Found.size() == Before && Here.V.Reached &&
        llvm::any_of(ForFindings::unknownsOf(Sizes), [](const UnknownTerm *U) {
          return !isData(kindOf(U, nullptr)) ||
                 inputName(U, {}, nullptr).empty();
        }))
      Out.Unjudged.push_back(
          {Call->Where, "the size that it gives to a wrapper comes from code "
                        "that is not followed"});
  }

  Advice adopt(const InputFault &F) const {
    Advice A = Own;
    A.Part = F.Part;
    A.Axis = F.Axis;
    A.Why = F.Why;
    // A summary does not have the kernel's arguments.
    A.Why.Seen |= Own.Why.Seen & Evidence::IsToldToKernel;
    A.Shown.Message = F.Message;
    A.Shown.FailingInput = F.FailingInput;
    A.Shown.Notes.clear();
    if (!F.Example.empty())
      A.Shown.Notes.push_back({{}, F.Example});
    for (const std::string &Text : F.Notes)
      A.Shown.Notes.push_back({{}, Text});
    return A;
  }

  /// Origins that are enough to weigh advice which stays where it is.
  static constexpr size_t Enough = 8;

  const Advice &Own;
  const InputRule &Applied = *inputRule(Own.Shown.Id);
  InFile<summary::Visit> V;
  Links &Others;
  ArrayRef<InputRange> Declared;
  Device Target = architecture(Own.Capability);
  Kernel Resources;
};
} // namespace

/// Gives \p A the evidence of the caller that is likeliest to make it fail.
static void weighByCallers(Advice &A, const Reviewer::Origins &From) {
  if (From.Found.empty()) {
    A.Why.set(Evidence::IsBoundedByCallers,
              From.HasCallers && From.Unjudged.empty());
    return;
  }
  const auto &[Best, Call] =
      *llvm::min_element(From.Found, [](const auto &First, const auto &Second) {
        return isMoreLikely(First.first, Second.first);
      });
  llvm::append_range(A.Why.Inputs, Best.Why.Inputs);
  A.Why.Factors = std::max(A.Why.Factors, Best.Why.Factors);
  A.Why.Seen |=
      Best.Why.Seen & (Evidence::IsDeclared | Evidence::IsBoundedTooHigh);
  if (Best.Shown.Message != A.Shown.Message)
    A.Shown.Notes.insert(
        A.Shown.Notes.end() - 1,
        {Call->Where, "through this call, " + Best.Shown.Message});
}

static void moveToCallers(const Reviewer::Origins &From,
                          const summary::File &Own, Review &Out) {
  for (auto [A, Call] : From.Found) {
    // The wrapper's own file has had the advice for its calls.
    if (Call.File == &Own || Call->Silenced.contains(A.Shown.Id))
      continue;
    for (Note &N : A.Shown.Notes)
      N.Where = Call->Where;
    moveToCaller(A.Shown, Call->Where);
    A.Call = Call->Where;
    A.Cause = {};
    A.Function = {};
    Out.Kept.push_back(std::move(A));
  }
  llvm::append_range(Out.Unjudged, From.Unjudged);
}

Review launchcheck::review(ArrayRef<Advice> Advised, const summary::File &File,
                           Links &Others, ArrayRef<InputRange> Declared) {
  Review Out;
  // The instantiations of one launch have the same callers.
  std::map<std::string, Reviewer::Origins> Known;
  for (const Advice &A : Advised) {
    auto ReviewerOf = [&](uint32_t Position) {
      return Reviewer(A, {&File, &File.Visits[Position]}, Others, Declared);
    };
    if (A.Visits.empty()) {
      Out.Kept.push_back(A);
      continue;
    }
    // A macro or a template can hide a call from a search by name.
    if (llvm::all_of(A.Visits,
                     [&](uint32_t Position) {
                       return ReviewerOf(Position).isHarmless();
                     }) &&
        Others.hasReadAllFiles())
      continue;
    auto [It, IsNew] = Known.try_emplace(
        concat(formatPlace(A.Shown.Where), ' ',
               File.Visits[A.Visits.front()].Root, A.Shown.Message));
    Reviewer::Origins &From = It->second;
    if (IsNew)
      From = ReviewerOf(A.Visits.front()).findOrigins();
    if (A.IsPassedOn && IsNew)
      moveToCallers(From, File, Out);
    if (!A.IsPassedOn)
      weighByCallers(Out.Kept.emplace_back(A), From);
    else if (!From.HasCallers || !From.AreAll || !Others.hasReadAllFiles())
      Out.Kept.push_back(A);
  }
  for (const summary::Call &Call : File.Calls)
    if (Call.HandsOnLaunch && !Others.isDefined(Call.Callee))
      Out.Unjudged.push_back({Call.Where, "its grid and block go to a function "
                                          "that none of the files defines"});
  return Out;
}
