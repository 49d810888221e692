//===- UnboundedDim.cpp - Inputs that nothing bounds ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each input in turn is doubled until the launch fails on a path that can
// still be taken. Bisection then finds the last value that works.
//
//===----------------------------------------------------------------------===//

#include "Checks/Check.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "Verdicts/Place.h"
#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostInputs = 8;
static constexpr unsigned MostProbesPerSite = 8;

/// A block that unseen code chose was most likely chosen to fit.
static bool isInput(const UnknownTerm *Unknown, Operand Part) {
  return Unknown->origin() == Origin::Input ||
         (Unknown->origin() == Origin::Opaque && Part == Operand::Grid);
}

namespace {
class Prober {
public:
  Prober(const Visit &V, const VisitContext &Context,
         ArrayRef<Requirement> Required, Operand Part, int Axis)
      : V(V), Context(Context), Required(Required), Part(Part), Axis(Axis),
        Sizes(V.sizes(Part, Axis)) {
    if (const FunctionDecl *Function = asKernel(V.Kernel)) {
      Name = kernelName(Function);
      if (const KernelFacts &Facts = Context.Kernels.facts(Function, false);
          Facts.Attributes == Varies::Never)
        K.LaunchBound = Facts.LaunchBound;
    }
  }

  std::optional<Diagnosis> run() {
    Unknowns Inputs = ForFindings::freeUnknownsOf(Sizes);
    auto IsInput = [&](const UnknownTerm *U) { return isInput(U, Part); };
    if (Inputs.size() > MostInputs || !llvm::all_of(Inputs, IsInput) ||
        !llvm::all_of(unknownsOf(Sizes), IsInput))
      return std::nullopt;
    for (const UnknownTerm *Input : Inputs) {
      std::string InputName = inputName(Input, Sizes, Context.File);
      if (!Input->type().isInteger() || InputName.empty() ||
          isJudgedUnseen(Input) ||
          (Part == Operand::Block && mayDescribeDevice(Input, Context.File)))
        continue;
      if (std::optional<uint64_t> Least = leastFailing(Input))
        return describe(Input, InputName, *Least, Inputs);
    }
    return std::nullopt;
  }

private:
  /// A comparison with what is not known may well be the bound.
  bool isJudgedUnseen(const UnknownTerm *Input) const {
    return llvm::any_of(Required, [&](const Requirement &R) {
      return mentions(R, [&](const Term *T) { return T == Input; }) &&
             llvm::any_of(ForFindings::unknownsOf(R.first),
                          [&](const UnknownTerm *U) {
                            return U != Input && !isBystander(U) &&
                                   (U->origin() != Origin::Input ||
                                    mayDescribeDevice(U, Context.File));
                          });
    });
  }

  /// Leaves the launch and the other inputs' values in L and Values.
  std::optional<Fault> faultAt(const UnknownTerm *Input, uint64_t Value) {
    Values.emplace(V.Reached, Required);
    Values->set(Input, Value);
    if (!Values->rangeOf(Input).contains(
            llvm::APInt(Input->type().Bits, Value)) ||
        !Values->solve(Input))
      return std::nullopt;
    L = {};
    for (auto [Position, Size] : llvm::enumerate(Sizes))
      (Part == Operand::Grid ? L.Grid[Axis] : L.Block[Position]) =
          Values->evaluate(Size).value_or(1);
    for (const Fault &F : checkLaunch(L, K, Context.Options.Targets.front()))
      if (F.Id != Rule::EmptyLaunch && F.Id != Rule::SizeOverflow)
        return F;
    return std::nullopt;
  }

  std::optional<uint64_t> leastFailing(const UnknownTerm *Input) {
    llvm::ConstantRange Range = Witness(V.Reached, {}).rangeOf(Input);
    llvm::APInt Largest = Input->type().isSigned() ? Range.getSignedMax()
                                                   : Range.getUnsignedMax();
    if (Input->type() == BoolType ||
        (Input->type().isSigned() && Largest.isNegative()))
      return std::nullopt;
    uint64_t Most = Largest.getLimitedValue(INT64_MAX), Works = 0, Fails = 1;
    while (!faultAt(Input, Fails)) {
      if (Fails >= Most)
        return std::nullopt;
      Works = std::exchange(Fails, std::min(Fails * 2, Most));
    }
    while (Fails - Works > 1) {
      uint64_t Middle = Works + (Fails - Works) / 2;
      (faultAt(Input, Middle) ? Fails : Works) = Middle;
    }
    // A quotient is too large for small values, which no upper bound prevents.
    if (Fails < Most && Fails == 1 &&
        !faultAt(Input, std::min<uint64_t>(Most, 1 << 20)))
      return std::nullopt;
    return Fails;
  }

  Diagnosis describe(const UnknownTerm *Input, const std::string &InputName,
                     uint64_t Least, const Unknowns &Inputs) {
    Fault F = *faultAt(Input, Least);
    Wording W = describeFault(F, L, K, Context.Options.Targets.front(), Name);
    Diagnosis D =
        placeDiagnosis(Rule::UnboundedDim, V, Part, F.Axis, Context.File);
    D.Message =
        concat("nothing bounds ", operandName(Part, F.Axis),
               ": the launch fails when '", InputName, "' > ", Least - 1);
    D.Kernel = Name;
    std::string Others;
    for (const UnknownTerm *Other : Inputs)
      if (std::string OtherName = inputName(Other, Sizes, Context.File);
          Other != Input && !OtherName.empty())
        Others += concat(
            " and '", OtherName, "' is ",
            formatValue(Values->evaluate(Other).value_or(0), Other->type()));
    SourceLocation Source = Input->variable() ? Input->variable()->getLocation()
                            : Input->source() ? Input->source()->getBeginLoc()
                                              : D.Loc;
    D.Notes.push_back({Source, concat("when '", InputName, "' is ", Least,
                                      Others, ", ", W.Message)});
    addContextNotes(D, V, Context.File);
    D.Notes.push_back({D.Loc, W.Advice});
    return D;
  }

  const Visit &V;
  const VisitContext &Context;
  ArrayRef<Requirement> Required;
  Operand Part;
  int Axis;
  ArrayRef<const Term *> Sizes;
  std::string Name = "the kernel";
  Kernel K;
  Launch L;
  std::optional<Witness> Values;
};
} // namespace

static std::optional<Diagnosis> findUnboundedSize(const Visit &V,
                                                  const VisitContext &Context) {
  for (auto [Part, Axis] : {std::pair(Operand::Grid, 1),
                            {Operand::Grid, 2},
                            {Operand::Block, -1}}) {
    if (llvm::all_of(V.sizes(Part, Axis),
                     [](const Term *T) { return T->constant(); }))
      continue;
    if (std::optional<std::vector<Requirement>> Required =
            requirementsOf(V.Reached))
      if (std::optional<Diagnosis> D =
              Prober(V, Context, *Required, Part, Axis).run())
        return D;
  }
  return std::nullopt;
}

namespace {
class UnboundedDimCheck : public Check {
  void checkVisit(const Visit &V, const VisitContext &Context, bool IsProved,
                  Findings &Out) override {
    if (IsProved || Context.Root != RootKind::Entry)
      return;
    Search &Site = Sites[usersLaunch(V, Context.File)];
    unsigned Depth = V.Stack->Depth;
    if (Site.Depth ? Depth >= Site.Depth
                   : Depth && Site.Probes >= MostProbesPerSite)
      return;
    Site.Probes +=
        !llvm::all_of(V.Block, [](const Term *T) { return T->constant(); }) ||
        !V.Grid[1]->constant() || !V.Grid[2]->constant();
    if (std::optional<Diagnosis> D = findUnboundedSize(V, Context)) {
      llvm::erase_if(Out,
                     [&](const Diagnosis &Old) { return Old.Id == D->Id; });
      Out.push_back(std::move(*D));
      Site.Depth = Depth;
    }
  }

  struct Search {
    /// The calls between the input and the launch, for the finding with the
    /// fewest.
    std::optional<unsigned> Depth;
    unsigned Probes = 0;
  };
  llvm::DenseMap<UsersLaunch, Search> Sites;
};
} // namespace

std::unique_ptr<Check> launchcheck::createUnboundedDimCheck() {
  return std::make_unique<UnboundedDimCheck>();
}
