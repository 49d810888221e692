//===- Faults.cpp - Finding what is wrong with a launch -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Faults.h"
#include "Verdicts/Explain.h"
#include "Verdicts/FixIts.h"
#include "Verdicts/Guards.h"
#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// Applies the rules to one case of one visit.
class FaultFinder {
public:
  FaultFinder(const Visit &V, Case &C, const VisitContext &Context,
              RuleSet &Known, Findings &Out)
      : V(V), C(C), Context(Context), Known(Known), Out(Out) {}

  void run() {
    if (const Term *Address = C.resolve(V.Kernel))
      Function = asKernel(Address);
    readSizes();
    if (Function)
      Facts = Context.Kernels.facts(Function, L.DynamicShared);
    checkLimits(Varies::Never);
    // Only the device side sees the facts that depend on __CUDA_ARCH__.
    if (Varies Basis = std::max(Facts.Attributes, Facts.StaticShared);
        Basis != Varies::Never && parsedTarget(Context.AST))
      checkLimits(Basis);
    if (Facts.DynamicSharedAccess && C.valueOf(V.Shared) == 0 &&
        C.intendedValueOf(V.Shared).isZero())
      if (Diagnosis *D = report({Rule::MissingShared, Operand::Shared},
                                concat("'", name(),
                                       "' uses extern __shared__ memory, and "
                                       "the launch gives it 0 bytes")))
        D->Notes.push_back(
            {Facts.DynamicSharedAccess->getExprLoc(),
             "every thread makes this access: give its size in the launch"});
  }

private:
  std::string name() const {
    return Function ? kernelName(Function) : "the kernel";
  }

  /// A size that is not a constant, or is not the one that was meant, gets the
  /// value at which it causes no fault.
  uint64_t readSize(Operand Part, int Axis, uint64_t Harmless) {
    const Term *T = V.sizes(Part, Axis).front();
    std::optional<uint64_t> Value = C.valueOf(T);
    llvm::APInt Intended = Value ? C.intendedValueOf(T) : llvm::APInt();
    if (Value && Intended == *Value)
      return *Value;
    Assumed.emplace_back(Part, Axis);
    if (!Value)
      return Harmless;
    std::string Message = concat(operandName(Part, Axis), " should be ",
                                 llvm::toString(Intended, 10, /*Signed=*/true),
                                 ", and reaches the launch as ", *Value);
    if (Diagnosis *D =
            report({Rule::SizeOverflow, Part, Axis, *Value}, Message))
      D->Notes.push_back(
          {D->Loc, Intended.isNegative()
                       ? "a size cannot be negative"
                       : "compute it in 64 bits, and check it against the "
                         "limit before it is narrowed"});
    return Harmless;
  }

  void readSizes() {
    for (int Axis = 0; Axis < 3; ++Axis) {
      L.Grid[Axis] = readSize(Operand::Grid, Axis, 1);
      L.Block[Axis] = readSize(Operand::Block, Axis, 1);
    }
    L.DynamicShared = readSize(Operand::Shared, -1, 0);
    L.Cooperative = V.Site->Cooperative;
    if (V.Cluster && llvm::all_of(*V.Cluster, [&](const Term *T) {
          return C.valueOf(T).value_or(0);
        }))
      llvm::transform(*V.Cluster, L.Cluster.emplace().begin(),
                      [&](const Term *T) { return *C.valueOf(T); });
  }

  Kernel resources(const Device &Target, Varies Basis) const {
    Kernel K;
    if (!Function)
      return K;
    if (Facts.Attributes <= Basis) {
      K.LaunchBound = Facts.LaunchBound;
      K.RequiredCluster =
          V.MayHaveAttributes && !L.Cluster ? std::nullopt : Facts.Cluster;
    }
    if (Facts.StaticShared <= Basis)
      K.StaticShared = Facts.LeastStaticShared;
    // A count from before the bound was added would be too high.
    if (!Facts.LaunchBound && Facts.Attributes == Varies::Never)
      K.Registers = Context.Kernels.registers(Function, Target);
    if (std::optional<uint64_t> OptIn =
            L.DynamicShared
                ? Context.Kernels.largestOptIn(Function, Context.Whole, V)
                : std::nullopt)
      K.SharedAllowance = std::max(
          *OptIn, Target.DefaultSharedPerBlock -
                      std::min(K.StaticShared, Target.DefaultSharedPerBlock));
    if (L.Cluster || K.RequiredCluster)
      K.AllowsNonPortableCluster =
          !Context.Kernels.keepsDefaultAttributes(Function);
    return K;
  }

  void checkLimits(Varies Basis) {
    struct Failure {
      Fault First;
      SmallVector<const Device *, 2> Targets;
    };
    std::map<Rule, Failure> Failures;
    for (const Device &Target : Context.Options.Targets)
      if (Basis != Varies::BetweenTargets ||
          Target.Capability == parsedTarget(Context.AST))
        for (const Fault &F : checkLaunch(L, resources(Target, Basis), Target))
          if (F.Axis < 0 ||
              !llvm::is_contained(Assumed, std::pair(F.Part, F.Axis)))
            Failures.try_emplace(F.Id, Failure{F})
                .first->second.Targets.push_back(&Target);
    for (const auto &[Id, Each] : Failures)
      reportLimit(Each.First, Each.Targets, Basis);
  }

  void reportLimit(const Fault &F, ArrayRef<const Device *> Failing,
                   Varies Basis) {
    if (Known.contains(F.Id))
      return;
    Device Target = *Failing.front();
    Kernel K = resources(Target, Basis);
    SmallVector<StringRef> Alike, Others;
    for (const Device *Each : Failing) {
      std::vector<Fault> There = checkLaunch(L, resources(*Each, Basis), *Each);
      bool IsAlike = llvm::any_of(There, [&](const Fault &G) {
        return G.Id == F.Id && G.Value == F.Value && G.Limit == F.Limit;
      });
      (IsAlike && (F.Id != Rule::Registers || Each == Failing.front()) ? Alike
                                                                       : Others)
          .push_back(Each->Name);
    }
    Target.Name = llvm::join(Alike, ", ");
    Wording W = describeFault(F, L, K, Target, name());
    Diagnosis *D =
        report(F, W.Message, /*WorksSomewhere=*/Failing.size() <
                                     Context.Options.Targets.size() &&
                                 Basis == Varies::Never);
    if (!D)
      return;
    D->Basis = Basis;
    if (!Others.empty())
      D->Notes.push_back(
          {D->Loc, "it also fails on " + llvm::join(Others, ", ")});
    if (Basis == Varies::BetweenTargets)
      D->Notes.push_back(
          {Facts.Decl->getLocation(),
           "this is the kernel as it is compiled for " + Target.Name});
    for (auto [Part, Axis] : Assumed)
      if (F.Axis < 0 && Part == F.Part && Axis >= 0)
        D->Notes.push_back(
            {D->Loc, concat("this takes ", operandName(Part, Axis),
                            " as 1, the least that it can be")});
    Launch Swapped = L;
    std::swap(Swapped.Grid, Swapped.Block);
    if (Assumed.empty() && checkLaunch(Swapped, K, Target).empty())
      D->Notes.push_back({D->Loc, "the launch would be valid with grid and "
                                  "block exchanged: the grid comes first"});
    bool IsAboutKernel = F.Id == Rule::Registers || F.Id == Rule::LaunchBounds;
    D->Notes.push_back(
        {IsAboutKernel ? Facts.Decl->getLocation() : D->Loc, W.Advice});
    if (F.Id == Rule::SharedOptIn)
      D->Fixes = optInFix(*V.Site, Context.AST);
    else if (F.Id == Rule::Registers && !llvm::any_of(Assumed, [](auto Size) {
               return Size.first == Operand::Block;
             }))
      D->Fixes = launchBoundsFix(Facts.Decl, volume(L.Block));
  }

  /// Whether a condition looks at the very value that is at fault.
  bool isGuarded(const Fault &F, ArrayRef<Requirement> Required,
                 bool OnlyInputs) {
    llvm::SmallPtrSet<const Term *, 8> Variables;
    walkTerms(V.sizes(F.Part, F.Axis), [&](const Term *T) {
      if (isa<NamedTerm>(T) && C.valueOf(T))
        Variables.insert(T);
      return !isa<UnknownTerm>(T);
    });
    // A macro or template argument is known by its value alone.
    bool ByValue =
        F.Value > 1 &&
        (!OnlyInputs || F.Part == Operand::Shared ||
         (V.Site->Within && V.Site->Within->isTemplateInstantiation()));
    return mentions(Required, [&](const Term *T) {
      return Variables.contains(T) ||
             (ByValue && (T->constant() == F.Value ||
                          (F.Part == Operand::Shared && L.DynamicShared &&
                           T->constant() == L.DynamicShared)));
    });
  }

  /// Choosing a branch is fair only for inputs that are no size themselves.
  bool mayChoose(const Fault &F) {
    if (Context.Root != RootKind::Entry || F.Id == Rule::EmptyLaunch ||
        F.Id == Rule::MissingShared)
      return false;
    Unknowns Choosers = unknownsOf(
        SmallVector<const Term *>(llvm::make_first_range(C.Choices)));
    SmallVector<const Term *> Work(V.sizes(F.Part, F.Axis));
    llvm::SmallPtrSet<const Term *, 16> Seen;
    while (!Work.empty()) {
      const Term *T = Work.pop_back_val();
      if (!Seen.insert(T->canonical()).second)
        continue;
      T = T->canonical();
      if (llvm::is_contained(Choosers, T))
        return false;
      if (!isa<UnknownTerm>(T))
        llvm::append_range(Work, T->operands().drop_front(isa<SelectTerm>(T)));
    }
    return true;
  }

  /// The finding, or null if it is not certain enough to make.
  Diagnosis *report(const Fault &F, const std::string &Message,
                    bool WorksSomewhere = false) {
    if (Known.contains(F.Id) || (!C.Choices.empty() && !mayChoose(F)) ||
        (WorksSomewhere && Context.Root != RootKind::Entry))
      return nullptr;
    std::optional<std::vector<Requirement>> Required =
        requirementsOf(V.Reached);

    if (!Required)
      return nullptr;
    llvm::append_range(*Required, C.Choices);
    SmallVector<const Term *> Conditions(llvm::make_first_range(*Required));
    Unknowns Deciding = unknownsOf(Conditions);
    auto Any = [&](auto Predicate) {
      return llvm::any_of(Deciding, Predicate);
    };
    bool OnlyInputs = !Any([](const UnknownTerm *U) {
      return U->origin() != Origin::Input && !isBystander(U);
    });
    bool DependsOnDevice = F.Id == Rule::SharedMemory ||
                           F.Id == Rule::Registers ||
                           F.Problem == ClusterProblem::Unsupported;
    if ((!C.Choices.empty() && !OnlyInputs) ||
        isGuarded(F, *Required, OnlyInputs) ||
        (DependsOnDevice && Any([&](const UnknownTerm *U) {
           return WorksSomewhere ? mayDescribeDevice(U, Context.AST)
                                 : U->origin() == Origin::Device;
         })))
      return nullptr;
    Witness Inputs(V.Reached, *Required);
    if (!Inputs.solve())
      return nullptr;

    Known.set(F.Id);
    Diagnosis &D =
        Out.emplace_back(placeDiagnosis(F.Id, V, F.Part, F.Axis, Context.AST));
    D.Message = Message;
    D.Kernel = Function ? name() : "";
    addValueNotes(D, V.sizes(F.Part, F.Axis), C, Context.AST);
    addChoiceNote(D, Inputs);
    addContextNotes(D, V, Context.AST);
    if (!OnlyInputs || Context.Root != RootKind::Entry)
      D.Notes.push_back({D.Loc, "whether the launch is reached depends on code "
                                "that was not followed"});
    return &D;
  }

  void addChoiceNote(Diagnosis &D, Witness &Inputs) {
    SmallVector<const Term *> Conditions(llvm::make_first_range(C.Choices));
    SmallVector<std::string> Values;
    for (const UnknownTerm *Unknown : unknownsOf(Conditions))
      if (std::string Name = inputName(Unknown, Conditions, Context.AST);
          !Name.empty())
        Values.push_back(
            concat("'", Name, "' is ",
                   formatValue(Inputs.evaluate(Unknown).value_or(0),
                               Unknown->type())));
    if (!Values.empty())
      D.Notes.push_back({D.Loc, "this happens, for example, when " +
                                    llvm::join(Values, " and ")});
  }

  const Visit &V;
  Case &C;
  const VisitContext &Context;
  RuleSet &Known;
  Findings &Out;
  const FunctionDecl *Function = nullptr;
  KernelFacts Facts;
  Launch L;
  /// The sizes in L that stand in for others.
  SmallVector<std::pair<Operand, int>> Assumed;
};
} // namespace

Findings launchcheck::findFaults(const Visit &V, const VisitContext &Context,
                                 const RuleSet &Known) {
  Findings Out;
  RuleSet Found = Known;
  SmallVector<const Term *, 10> Sizes;
  for (Operand Part :
       {Operand::Block, Operand::Shared, Operand::Cluster, Operand::Grid})
    llvm::append_range(Sizes, V.sizes(Part));
  Case::forEach(V.Reached, V.Kernel, Sizes,
                [&](Case &C) { FaultFinder(V, C, Context, Found, Out).run(); });
  return Out;
}
