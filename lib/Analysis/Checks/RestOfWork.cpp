//===- RestOfWork.cpp - Whether other code finishes a launch's work -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/RestOfWork.h"
#include "Source/AroundLaunch.h"
#include "Verdicts/Guards.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::isRounded(const Term *T) {
  return mentions(Requirement(T, true), [](const Term *Part) {
    const auto *Both = dyn_cast<BinaryTerm>(Part);
    return Both &&
           llvm::is_contained({BO_Div, BO_Rem, BO_Shr, BO_And}, Both->opcode());
  });
}

static bool isRepeat(const LaunchValues &A, const LaunchValues &B,
                     uint64_t Slots) {
  return A.Sizes == B.Sizes &&
         llvm::all_of(positionsIn(Slots), [&](unsigned Slot) {
           return A.Slots[Slot] == B.Slots[Slot];
         });
}

/// Whether its first thread takes the first element of an array, and none near
/// where the work was left. That of a launch for a tail does not.
static bool startsAfresh(const Footprint &Kernel, const LaunchValues &Launch,
                         const Rest &Left) {
  // The fields of a structure lie this close to its start.
  constexpr int64_t Near = 4;
  int64_t Halfway =
      Left.Start +
      std::max(Near, (int64_t(Left.First.value_or(0)) - Left.Start) / 2);
  bool Starts = false;
  for (const Footprint::Access &A : Kernel.Accesses) {
    const Footprint::Uses &Used = Kernel.uses(A.Address);
    if (!(Used.Slots & Kernel.globalSlots()) || !Used.All || !A.Bytes)
      continue;
    Thread T(Kernel, Launch, A);
    std::optional<Target> At = T.target();
    if (At && At->Offset / int64_t(A.Bytes) >= Halfway)
      return false;
    Starts |= At && T.value(A.Condition) != 0;
  }
  return Starts;
}

static bool hasSameGrid(const Visit &A, const Visit &B) {
  return llvm::equal(A.Grid, B.Grid, [](const Term *First, const Term *Second) {
    return First->canonical() == Second->canonical();
  });
}

/// The pointers that it writes through.
static SmallVector<const Term *> outputsOf(const KernelLaunch &Launch) {
  uint64_t Written = 0;
  for (const Footprint::Access &A : Launch.Kernel.Accesses)
    Written |=
        A.Kind == AccessKind::Read ? 0 : Launch.Kernel.uses(A.Address).Slots;
  SmallVector<const Term *> Pointers;
  for (unsigned Slot : positionsIn(Written & Launch.Kernel.globalSlots()))
    if (const Term *Given = Launch.Arguments[Slot])
      Pointers.push_back(Given->canonical());
  return Pointers;
}

namespace {
class RestFinder {
public:
  RestFinder(const Rest &Left, const Sampler &Launch, const LaunchValues &Own,
             const Witness &Host)
      : Left(Left), Launch(Launch), Own(Own), Host(Host) {}

  Elsewhere run() const {
    Elsewhere Found = byHost();
    for (const Run::UnseenCall &Call : Whole.UnseenCalls)
      Found = std::max(Found, by(Call));
    for (const Visit &V : Whole.Visits)
      if (Found != Elsewhere::Likely && &V != &Launch.V && !V.Site->InLibrary &&
          ownConditions(V.Reached))
        Found = std::max(Found, by(V));
    return Found;
  }

private:
  bool comesFromCount(const Term *T) const {
    return llvm::any_of(Left.Counts,
                        [&](const UnknownTerm *U) { return flowsInto(U, T); });
  }

  /// Those that \p Other has and the launch has not. Nothing if one is false.
  std::optional<std::vector<Requirement>>
  ownConditions(const Path *Other) const {
    Witness Values = Host;
    std::vector<Requirement> Conditions;
    const Path *Fork = forkOf(Other, Launch.V.Reached, [](const Path *) {});
    for (const Path *P = Other; P != Fork; P = P->Before) {
      if (P->Incidental)
        continue;
      if (Values.evaluate(P->Ordinarily) == 0)
        return std::nullopt;
      Conditions.emplace_back(P->Ordinarily, true);
    }
    return Conditions;
  }

  Elsewhere byHost() const {
    auto IsWhereItStops = [&](const Term *T) {
      if (!T->constant())
        return comesFromCount(T) &&
               (isRounded(T) || T->canonical() == Left.Size->canonical());
      // It may be in bytes.
      return Left.First &&
             llvm::any_of(std::array{1, 2, 4, 8, 16}, [&](uint64_t Unit) {
               return T->constant() == *Left.First * Unit;
             });
    };
    const Term *Result = Whole.Result;
    if (llvm::any_of(Whole.Offsets, IsWhereItStops) ||
        (Result && Result->type().isInteger() &&
         (Result->constant() ? Result->constant() == Left.First
                             : comesFromCount(Result))))
      return Elsewhere::Likely;
    // The variables that know how much was launched.
    SmallVector<const NamedDecl *> Knowing;
    walkTerms(Left.Size, [&](const Term *T) {
      if (const auto *Named = dyn_cast<NamedTerm>(T);
          Named && (isRounded(T) || (isa<SelectTerm>(T->canonical()) &&
                                     Witness(Host).evaluate(T) != Left.End)))
        Knowing.push_back(Named->variable());
      return !isa<UnknownTerm>(T);
    });
    SmallVector<uint64_t, 2> Telling;
    if (Left.Size->constant() && Left.First && Left.End)
      Telling = {*Left.First, *Left.End - *Left.First};
    // A remainder of 1 tells nothing.
    llvm::erase(Telling, 1);
    return !Whole.Complete || isUsedAfter(*Launch.V.Site, Knowing, Telling)
               ? Elsewhere::Possibly
               : Elsewhere::Nothing;
  }

  Elsewhere by(const Run::UnseenCall &Call) const {
    if (const Term *T = Call.Told;
        T && (T->constant()
                  ? T->constant() == Left.First || T->constant() == Left.End
                  : comesFromCount(T)))
      return Call.VisitsBefore > Whole.positionOf(Launch.V)
                 ? Elsewhere::Likely
                 : Elsewhere::Possibly;
    // What is called for just such a count may end the program.
    auto Conditions = ownConditions(Call.Reached);
    return Conditions && Call.VisitsBefore <= Whole.positionOf(Launch.V) &&
                   llvm::any_of(llvm::make_first_range(*Conditions),
                                [&](const Term *T) {
                                  return isRounded(T) && comesFromCount(T);
                                })
               ? Elsewhere::Possibly
               : Elsewhere::Nothing;
  }

  Elsewhere by(const Visit &V) const {
    std::optional<KernelLaunch> Other =
        KernelLaunch::of(V, Whole, Launch.Footprints);
    // A tail has a grid of its own.
    if (!Other)
      return !Left.Counts.empty() && hasSameGrid(V, Launch.V)
                 ? Elsewhere::Nothing
                 : Elsewhere::Likely;
    Witness Inputs = Host;
    LaunchValues Values = Other->valuesWith(Inputs);
    if (Other->Function == Launch.Function)
      return isRepeat(Own, Values, Left.Slots) ? Elsewhere::Nothing
                                               : Elsewhere::Likely;
    if (!startsAfresh(Other->Kernel, Values, Left))
      return Elsewhere::Likely;
    return &V > &Launch.V && !hasSameGrid(V, Launch.V) &&
                   llvm::any_of(outputsOf(*Other),
                                [&](const Term *T) {
                                  return llvm::is_contained(outputsOf(Launch),
                                                            T);
                                })
               ? Elsewhere::Possibly
               : Elsewhere::Nothing;
  }

  const Rest &Left;
  const Sampler &Launch;
  const LaunchValues &Own;
  const Witness &Host;
  Run &Whole = Launch.Whole;
};
} // namespace

Elsewhere launchcheck::findElsewhere(const Rest &Left, const Sampler &Launch,
                                     const LaunchValues &Own,
                                     const Witness &Host) {
  return RestFinder(Left, Launch, Own, Host).run();
}
