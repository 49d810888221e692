//===- RestOfWork.cpp - Whether other code finishes a launch's work -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/RestOfWork.h"
#include "Values/ForFindings.h"

using namespace launchcheck;

/// Whether the conditions that \p Other has, and \p Own has not, may hold.
static bool mayBeReached(const Visit &Other, const Visit &Own, Witness &Host) {
  const Path *Fork = forkOf(Other.Reached, Own.Reached, [](const Path *) {});
  for (const Path *P = Other.Reached; P != Fork; P = P->Before)
    if (!P->Incidental && Host.evaluate(P->Ordinarily) == 0)
      return false;
  return true;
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

/// Whether \p T comes from the count, or is that constant.
static bool isAbout(const Rest &Left, const Term *T,
                    std::optional<uint64_t> Value) {
  return T->constant()
             ? T->constant() == Value
             : llvm::any_of(ForFindings::freeUnknownsOf(T),
                            [&](const UnknownTerm *U) {
                              return llvm::is_contained(Left.Counts, U);
                            });
}

bool launchcheck::isToldToUnseen(const Rest &Left, const Sampler &Launch,
                                 bool Afterwards) {
  return llvm::any_of(Launch.Whole.ToldToUnseen, [&](auto Each) {
    auto [Told, VisitsBefore] = Each;
    return Afterwards == (VisitsBefore > Launch.Whole.positionOf(Launch.V)) &&
           (isAbout(Left, Told, Left.First) || isAbout(Left, Told, Left.End));
  });
}

bool launchcheck::mayBeDoneElsewhere(const Rest &Left, const Sampler &Launch,
                                     const LaunchValues &Own,
                                     const Witness &Host) {
  Run &Whole = Launch.Whole;
  auto IsWhereItStops = [&](const Term *T) {
    return T && T->type().isInteger() && T->type() != BoolType &&
           isAbout(Left, T, Left.First);
  };
  if (llvm::any_of(Whole.Offsets, IsWhereItStops) ||
      IsWhereItStops(Whole.Result) ||
      isToldToUnseen(Left, Launch, /*Afterwards=*/true))
    return true;
  return llvm::any_of(Whole.Visits, [&](const Visit &V) {
    // Each visit gets all the fuel that is left.
    Witness Values = Host;
    if (&V == &Launch.V || V.Site->InLibrary ||
        !mayBeReached(V, Launch.V, Values))
      return false;
    std::optional<KernelLaunch> Other =
        KernelLaunch::of(V, Whole, Launch.Footprints);
    // A tail has a grid of its own.
    if (!Other)
      return Left.Counts.empty() ||
             !llvm::equal(V.Grid, Launch.V.Grid,
                          [](const Term *A, const Term *B) {
                            return A->canonical() == B->canonical();
                          });
    return Other->Function == Launch.Function
               ? !isRepeat(Own, Other->valuesWith(Values), Left.Slots)
               : !startsAfresh(Other->Kernel, Other->valuesWith(Values), Left);
  });
}
