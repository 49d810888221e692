//===- Sampler.cpp - A launch and its kernel, for chosen inputs -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/Sampler.h"
#include "Checks/Threshold.h"
#include "Values/ForFindings.h"
#include "Verdicts/Guards.h"
#include "launchcheck/Rules/Check.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace launchcheck;

/// docs/analysis.md states this.
static constexpr size_t MostInputs = 12;
/// It stands for a number of multiprocessors, or a block that CUDA suggests.
static constexpr uint64_t UsualProperty = 128;

std::optional<KernelLaunch> KernelLaunch::of(const Visit &V, Run &Whole,
                                             FootprintTable &Footprints) {
  const FunctionDecl *Function = asKernel(V.Kernel);
  const Footprint *Kernel = Function ? Footprints.of(Function) : nullptr;
  if (!Kernel)
    return std::nullopt;
  KernelLaunch Launch{V, Function, *Kernel, {}};
  for (const Footprint::Slot &Each : Kernel->Slots)
    Launch.Arguments.push_back(
        argumentFor(Each, Function, V.Arguments, Whole.Terms));
  return Launch;
}

SmallVector<const Term *, 0> KernelLaunch::numbersFor(uint64_t Slots) const {
  SmallVector<const Term *, 0> Numbers;
  for (unsigned Position :
       positionsIn(Slots & Kernel.slotsOf({Footprint::Slot::Number})))
    if (Arguments[Position])
      Numbers.push_back(Arguments[Position]);
  return Numbers;
}

SmallVector<const Term *, 0> KernelLaunch::sizesOf(Variables Axes) const {
  return llvm::map_to_vector<0>(positionsIn(Axes & AllAxes),
                                [&](unsigned Axis) { return sizeOf(Axis); });
}

LaunchValues KernelLaunch::valuesWith(Witness &Inputs) const {
  LaunchValues Values;
  for (auto [Axis, Size] : llvm::enumerate(Values.Sizes))
    Size = Inputs.evaluate(sizeOf(Axis));
  Values.Shared = Inputs.evaluate(V.Shared);
  for (auto [Position, Slot, Given] :
       llvm::enumerate(Kernel.Slots, Arguments)) {
    std::optional<uint64_t> Value =
        Given ? Inputs.evaluate(Given) : std::nullopt;
    Values.Slots.push_back(Slot.Kind == Footprint::Slot::Number || Value == 0
                               ? Value
                               : baseAddress(Position));
  }
  return Values;
}

static SymbolicLaunch symbolicLaunch(const KernelLaunch &Launch,
                                     const VisitContext &Context) {
  SymbolicLaunch L{Launch.V, &Context.File, Context.Options.Targets.back(),
                   Context.Options.Inputs, ""};
  if (const KernelFacts &Facts = Context.Kernels.facts(Launch.Function, false);
      Facts.Attributes == Varies::Never)
    L.K.LaunchBound = Facts.LaunchBound;
  L.Told = Launch.numbersFor();
  return L;
}

Sampler::Sampler(const KernelLaunch &Launch, const VisitContext &Context,
                 Run &Whole, FootprintTable &Footprints,
                 ArrayRef<Requirement> Required)
    : KernelLaunch(Launch), Context(Context), Whole(Whole),
      Footprints(Footprints), Name(Context.Kernels.name(Function)),
      Search(symbolicLaunch(Launch, Context), Required) {
  for (const UnknownTerm *Each : ForFindings::freeUnknownsOf(Search.values())) {
    if (kindOf(Each, Search.File) == InputKind::NoSize ||
        llvm::is_contained(llvm::make_first_range(Search.ofDevice()), Each))
      continue;
    if (Each->type().isInteger() && Inputs.size() < MostInputs)
      Inputs.push_back(Each);
    else
      AreAllInputs = false;
  }
  llvm::SmallSetVector<const Term *, 16> Parts;
  for (const Term *Each : Search.values())
    Parts.insert(Each->canonical());
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const Term *T = Parts[Next];
    const auto *Both = dyn_cast<BinaryTerm>(T);
    if (T->type().isInteger() && T->type().Bits == 32 &&
        (Both ? llvm::is_contained({BO_Add, BO_Mul, BO_Shl}, Both->opcode())
              : isa<CastTerm>(T) && T->operands().front()->type().isInteger()))
      NarrowSteps.push_back(T);
    const Term *Taken = ForFindings::presumptionOf(T);
    IsPresumed |=
        borrowerOf(T, Whole) || (Taken && !ForFindings::isStrong(T) &&
                                 !isa<UnknownTerm>(Taken->canonical()));
    if (Taken)
      Parts.insert(Taken->canonical());
    else if (!isa<UnknownTerm>(T))
      Parts.insert_range(T->operands());
  }
}

Unknowns Sampler::inputsIn(ArrayRef<const Term *> Terms) const {
  Unknowns Found = ForFindings::freeUnknownsOf(Terms);
  llvm::erase_if(Found, [&](const UnknownTerm *U) {
    return !llvm::is_contained(Inputs, U);
  });
  return Found;
}

Unknowns Sampler::dataIn(ArrayRef<const Term *> Terms) const {
  Unknowns Found = ForFindings::freeUnknownsOf(Terms);
  llvm::erase_if(Found, [&](const UnknownTerm *U) {
    return kindOf(U, Search.File) <= InputKind::Device;
  });
  return Found;
}

/// Such a fault is the host's, and has a rule of its own.
bool Sampler::overflowsOnHost(Witness &Host) const {
  return llvm::any_of(NarrowSteps, [&](const Term *T) {
    const auto *Both = dyn_cast<BinaryTerm>(T);
    std::optional<uint64_t> Whole = Host.evaluate(T->operands().front()),
                            Right = Both ? Host.evaluate(Both->right())
                                         : std::nullopt;
    if (Both)
      Whole = Whole && Right
                  ? applyBinary(Both->opcode(), IndexType, *Whole, *Right)
                  : std::nullopt;
    return Whole && int64_t(*Whole) > 0 && wrap(*Whole, T->type()) != *Whole;
  });
}

std::optional<Sample> Sampler::complete(std::optional<Witness> Host) const {
  if (!Host || overflowsOnHost(*Host))
    return std::nullopt;
  LaunchValues Values = valuesWith(*Host);
  Launch L;
  for (unsigned Axis = 0; Axis < FirstThreadAxis; ++Axis) {
    L.Grid[Axis] = Values.extent(Axis);
    L.Block[Axis] = Values.extent(FirstThreadAxis + Axis);
  }
  constexpr uint64_t MostShared = 227 << 10;
  if (!checkLaunch(L, Search.K, Search.Target).empty() ||
      Values.Shared > MostShared)
    return std::nullopt;
  return Sample{std::move(*Host), std::move(Values)};
}

uint64_t Sampler::valueOf(const UnknownTerm *Input, const Sample &S) const {
  return Witness(S.Host).evaluate(Input).value_or(0);
}

std::optional<Sample> Sampler::at(ArrayRef<Binding> Changed,
                                  const Sample &From) const {
  return complete(Search.witnessWith(Changed, &From.Host));
}

std::optional<Sample> Sampler::allAt(uint64_t Value) const {
  return complete(Search.witnessWith(
      llvm::map_to_vector(Inputs,
                          [&](const UnknownTerm *Input) {
                            return Binding(Input, kindOf(Input, Search.File) ==
                                                          InputKind::Device
                                                      ? UsualProperty
                                                      : Value);
                          }),
      nullptr));
}

const Sample *Sampler::smallest() const {
  if (!Smallest) {
    std::optional<Sample> &Found = Smallest.emplace();
    for (uint64_t Value : {1, 4, 32, 256, 1024, 1 << 14, 1 << 20})
      if (!Found && (Value == 1 || !Inputs.empty()))
        Found = allAt(Value);
    // The path may want its inputs to differ.
    if (!Found)
      Found = complete(Search.witnessWith({}, nullptr));
  }
  return *Smallest ? &**Smallest : nullptr;
}

std::string Sampler::describe(const Unknowns &Named, const Sample &S) const {
  Witness Host = S.Host;
  // One in an arm that is not taken has the name of another value.
  llvm::SmallPtrSet<const Term *, 16> Taken;
  SmallVector<const Term *> Work(Search.values());
  while (!Work.empty()) {
    const Term *T = Work.pop_back_val()->canonical();
    if (!Taken.insert(T).second)
      continue;
    const auto *Choice = dyn_cast<SelectTerm>(T);
    if (std::optional<uint64_t> Truth =
            Choice ? Host.evaluate(Choice->condition()) : std::nullopt)
      Work.append({Choice->condition(), Choice->arm(*Truth)});
    else if (const Term *Presumed = ForFindings::presumptionOf(T))
      Work.append({Presumed});
    else if (!isa<UnknownTerm>(T))
      llvm::append_range(Work, T->operands());
  }
  std::string Text = describeValues(
      Search,
      llvm::filter_to_vector<4>(
          Named, [&](const UnknownTerm *U) { return Taken.contains(U); }),
      Host);
  return Text.empty() ? "" : " when " + Text;
}

Evidence Sampler::gather(const Unknowns &Deciding) const {
  Evidence Why;
  for (const UnknownTerm *Input : Deciding)
    Why.Inputs.push_back({kindOf(Input, Search.File), Search.nameOf(Input)});
  return Why;
}

std::optional<Witness> Sampler::confirm(const Sample &S) const {
  llvm::SmallPtrSet<const Term *, 16> Own(llvm::from_range, Inputs);
  walkTerms(Search.values(), [&](const Term *T) {
    if (isa<NamedTerm>(T))
      Own.insert(T);
    return !isa<UnknownTerm>(T);
  });
  bool IsJudged =
      V.IsInKeptLambda || IsPresumed ||
      mentions(Search.Required, [&](const Term *T) {
        const UnknownTerm *Test =
            isa<UnknownTerm>(T) ? cast<UnknownTerm>(T) : asUnverifiedCheck(T);
        if (!Test || !Test->arguments() || Own.contains(Test) ||
            (Test == T && kindOf(Test, Search.File) == InputKind::NoSize))
          return false;
        return mentions(Requirement(Test->arguments(), true),
                        [&](const Term *Given) { return Own.contains(Given); });
      });
  SmallVector<Binding> Fixed(Search.ofDevice());
  for (const UnknownTerm *Input : Inputs) {
    Fixed.emplace_back(Input, valueOf(Input, S));
    IsJudged |= Search.isJudgedUnseen(Input);
  }
  Witness All(V.Reached, Search.Required);
  return !IsJudged && All.solve(Fixed) ? std::optional(All) : std::nullopt;
}
