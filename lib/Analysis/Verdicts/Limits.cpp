//===- Limits.cpp - Faults against the limits -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Limits.h"
#include "Verdicts/Exchanged.h"
#include "Verdicts/Explain.h"
#include "Verdicts/FixIts.h"
#include "Verdicts/Guards.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace launchcheck;

namespace {
class LimitChecker {
public:
  explicit LimitChecker(Candidate &S) : S(S) {}

  void run() {
    readSizes();
    if (Function)
      Facts = Context.Kernels.facts(Function, L.DynamicShared);
    // A launch that gives the block as 1 gets the kernel's own.
    if (Facts.BlockSize && (volume(L.Block) == 1 || !knowsBlock()))
      L.Block = *Facts.BlockSize;
    checkTargets(Varies::Never);
    // Only the device side sees the facts that depend on __CUDA_ARCH__.
    if (Varies Basis = std::max(
            {Facts.Attributes, Facts.StaticShared, Facts.OfClusterBound});
        Basis != Varies::Never && parsedTarget(Context.AST))
      checkTargets(Basis);
    else if (Function &&
             Context.File.Calls.Users.holds(Function->getLocation()))
      noteUnseenFacts();
  }

private:
  bool knowsBlock() const {
    return !llvm::is_contained(llvm::make_first_range(Assumed), Operand::Block);
  }

  /// Another parse is slow, and no bound is likely to be below a warp.
  void noteUnseenFacts() {
    Context.Kernels.Unseen.add({knowsBlock() || volume(L.Block) > WarpSize
                                    ? Facts.Attributes
                                    : Varies::Never,
                                Facts.StaticShared});
    if (L.Cluster || Facts.Cluster)
      Context.Kernels.Unseen.add({Facts.OfClusterBound});
  }

  /// A size that is not a constant gets its least value. One that is not as it
  /// was meant gets the value at which it causes no fault.
  uint64_t readSize(Operand Part, int Axis, uint64_t Harmless) {
    const Term *T = V.sizes(Part, Axis).front();
    if (std::optional<uint64_t> Exact = S.exactValueOf(T))
      return *Exact;
    std::optional<uint64_t> Value = C.valueOf(T);
    if (uint64_t Least = Value ? 0 : S.leastValueOf(T)) {
      AtLeast.emplace_back(Part, Axis);
      return Least;
    }
    Assumed.emplace_back(Part, Axis);
    if (!Value)
      return Harmless;
    llvm::APInt Intended = C.intendedValueOf(T);
    std::string Message = concat(operandName(Part, Axis), " should be ",
                                 llvm::toString(Intended, 10, /*Signed=*/true),
                                 ", and reaches the launch as ", *Value);
    if (Diagnosis *D =
            S.report({Rule::SizeOverflow, Part, Axis, *Value}, Message))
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
    L.Modes = V.Modes;
    if (V.Cluster && llvm::all_of(*V.Cluster, [&](const Term *T) {
          return C.valueOf(T).value_or(0);
        }))
      llvm::transform(*V.Cluster, L.Cluster.emplace().begin(),
                      [&](const Term *T) { return *C.valueOf(T); });
  }

  /// With \p OnlySure, it has no static shared memory that may be dropped.
  Kernel resources(const Device &Target, Varies Basis,
                   bool OnlySure = false) const {
    Kernel K;
    if (!Function)
      return K;
    if (Facts.Attributes <= Basis) {
      K.LaunchBound = Facts.LaunchBound;
      if (Facts.OfClusterBound <= Basis)
        K.ClusterBound = Facts.ClusterBound;
      K.RequiredBlock = Facts.BlockSize;
      K.RequiredCluster =
          V.MayHaveAttributes && !L.Cluster ? std::nullopt : Facts.Cluster;
    }
    if (Facts.StaticShared <= Basis)
      K.StaticShared =
          OnlySure ? Facts.SureStaticShared : Facts.LeastStaticShared;
    K.Registers = Context.Kernels.registers(Function, Target);
    if (std::optional<uint64_t> Largest =
            L.DynamicShared
                ? Context.Kernels.largestOptIn(Function, Context.Whole, V)
                : std::nullopt)
      K.SharedAllowance =
          std::max(*Largest, Target.defaultDynamicShared(K.StaticShared));
    if (L.Cluster || K.RequiredCluster)
      K.AllowsNonPortableCluster =
          !Context.Kernels.keepsDefaultAttributes(Function);
    return K;
  }

  bool holdsForLargerSizes(const Fault &F) const {
    std::pair Size(F.Part, F.Axis);
    return F.Axis < 0 || !(llvm::is_contained(Assumed, Size) ||
                           (F.Problem == ClusterProblem::Indivisible &&
                            llvm::is_contained(AtLeast, Size)));
  }

  void checkTargets(Varies Basis) {
    struct Failure {
      Fault First;
      SmallVector<const Device *, 2> Targets;
    };
    std::map<Rule, Failure> Failures;
    for (const Device &Target : Context.Options.Targets)
      if (Basis != Varies::BetweenTargets ||
          Target.Capability == parsedTarget(Context.AST))
        for (const Fault &F : checkLaunch(L, resources(Target, Basis), Target))
          if (holdsForLargerSizes(F))
            Failures.try_emplace(F.Id, Failure{F})
                .first->second.Targets.push_back(&Target);
    for (const auto &[Id, Each] : Failures)
      reportLimit(Each.First, Each.Targets, Basis);
  }

  std::optional<Fault> faultOn(const Device &Target, const Kernel &K,
                               Rule Id) const {
    for (const Fault &F : checkLaunch(L, K, Target))
      if (F.Id == Id)
        return F;
    return std::nullopt;
  }

  /// Whether an opt-in that \p Target refuses comes first, and the program goes
  /// another way then. If it ends instead, the launch is still at fault.
  bool handlesRefusedOptIn(const Device &Target) const {
    return llvm::any_of(
        Context.Whole.optInsBefore(V), [&](const AttributeChange &Change) {
          return C.valueOf(Change.Bytes).value_or(0) + Facts.LeastStaticShared >
                     Target.MaxSharedPerBlock &&
                 handlesFailure(V, Change, Context.Whole);
        });
  }

  void reportLimit(Fault F, SmallVector<const Device *, 2> Failing,
                   Varies Basis) {
    if (S.isReported(F.Id))
      return;
    Candidate::Circumstances Given;
    Given.WorksSomewhere = Failing.size() < Context.Options.Targets.size() &&
                           Basis == Varies::Never;
    if (F.Id == Rule::SharedMemory || F.Id == Rule::Registers ||
        F.Problem == ClusterProblem::Unsupported) {
      llvm::erase_if(Failing, [&](const Device *Each) {
        return !S.isReachedOn(*Each) ||
               (F.Id == Rule::SharedMemory && handlesRefusedOptIn(*Each));
      });
      if (Failing.empty())
        return;
      Given.Target = Failing.front();
    }
    Device Target = *Failing.front();
    Kernel K = resources(Target, Basis);
    F = faultOn(Target, K, F.Id).value_or(F);
    if (F.Part == Operand::Shared &&
        llvm::none_of(
            checkLaunch(L, resources(Target, Basis, /*OnlySure=*/true), Target),
            [](const Fault &G) { return G.Part == Operand::Shared; }))
      Given.Caveat = "the compiler may drop static shared memory from which a "
                     "thread only reads back what it wrote";
    if (F.Id == Rule::SharedOptIn && Context.Kernels.MayLackOptIns &&
        Function && Function->isExternallyVisible() && !V.Modelled)
      Given.Caveat = "no file that was read opts the kernel in, though they "
                     "are not known to be the whole program";
    if (const std::string &Object = Context.Options.RegistersObject;
        F.Id == Rule::Registers && !Object.empty())
      Given.Caveat = concat("the count is from '", Object,
                            "', which may have been built with other flags; "
                            "--registers counts anew");
    SmallVector<StringRef> Alike, Others;
    for (const Device *Each : Failing) {
      std::optional<Fault> There =
          faultOn(*Each, resources(*Each, Basis), F.Id);
      bool IsAlike =
          There && There->Value == F.Value && There->Limit == F.Limit;
      (IsAlike && (F.Id != Rule::Registers || Each == Failing.front()) ? Alike
                                                                       : Others)
          .push_back(Each->Name);
    }
    Target.Name = llvm::join(Alike, ", ");
    Wording W = describeFault(F, L, K, Target, S.name());
    if (llvm::any_of(AtLeast, [&](auto Size) {
          return Size.first == F.Part && (F.Axis < 0 || Size.second == F.Axis);
        }))
      W.Message.insert(0, "even at its smallest, ");
    Diagnosis *D = S.report(F, W.Message, Given);
    if (!D)
      return;
    D->Basis = Basis;
    if (!Others.empty())
      D->Notes.push_back(
          {D->Loc, "it also fails on " + llvm::join(Others, ", ")});
    if (Target.ByPtxFor)
      D->Notes.push_back(
          {D->Loc, concat("the PTX for compute_", Target.ByPtxFor,
                          " also runs on later devices")});
    if (Basis == Varies::BetweenTargets)
      D->Notes.push_back(
          {Facts.Decl->getLocation(),
           "this is the kernel as it is compiled for " + Target.Name});
    for (auto [Part, Axis] : Assumed)
      if (F.Axis < 0 && Part == F.Part && Axis >= 0)
        D->Notes.push_back(
            {D->Loc, concat("this takes ", operandName(Part, Axis),
                            " as 1, the least that it can be")});
    if (Assumed.empty() && seemsExchanged(V, F, L, K, Target))
      D->Notes.push_back({D->Loc, ExchangedNote});
    if (StringRef Bytes = sharedSizeText(V, Context.AST);
        F.Id == Rule::SharedOptIn && !Bytes.empty() &&
        L.Modes.SharedMemory == Permission::OfKernel)
      W.Advice = adviseOptIn(S.name(), Bytes);
    bool IsAboutKernel =
        (F.Id == Rule::Registers || F.Id == Rule::LaunchBounds) &&
        Context.File.Calls.Users.holds(Facts.Decl->getLocation());
    D->Notes.push_back(
        {IsAboutKernel ? Facts.Decl->getLocation() : D->Loc, W.Advice});
    // A framework's code is not the user's to edit.
    if (V.Site->InLibrary || D->IsRemark)
      return;
    if (F.Id == Rule::SharedOptIn &&
        L.Modes.SharedMemory == Permission::OfKernel)
      D->Fixes = optInFix(*V.Site, Context.AST);
    if (F.Id == Rule::EmptyLaunch)
      D->Mends.RoundsToZero = roundsToZero(V.sizes(F.Part, F.Axis));
    if (F.Id != Rule::Registers)
      return;
    D->Anchor = Facts.Decl->getLocation();
    if (llvm::all_of(V.Block,
                     [&](const Term *T) { return S.exactValueOf(T); })) {
      D->Mends.Threads = volume(L.Block);
      D->Fixes = launchBoundsFix(Facts.Decl, D->Mends.Threads);
    }
  }

  /// Whether a size divides a count that is not 0, without rounding it up.
  bool roundsToZero(ArrayRef<const Term *> Sizes) const {
    bool Found = false;
    walkTerms(Sizes, [&](const Term *T) {
      const auto *Quotient = dyn_cast<BinaryTerm>(T);
      if (Quotient &&
          (Quotient->opcode() == BO_Div || Quotient->opcode() == BO_Shr)) {
        const auto *Sum = dyn_cast<BinaryTerm>(Quotient->left());
        Found |= C.valueOf(Quotient->left()) != 0 &&
                 !(Sum && BinaryOperator::isAdditiveOp(Sum->opcode()));
      }
      return !isa<UnknownTerm>(T);
    });
    return Found;
  }

  Candidate &S;
  const Visit &V = S.V;
  Case &C = S.C;
  const VisitContext &Context = S.Context;
  const FunctionDecl *Function = S.kernel();
  KernelFacts Facts;
  Launch L;
  /// The sizes in L that stand in for others: harmless ones, and lower bounds.
  SmallVector<std::pair<Operand, int>> Assumed, AtLeast;
};
} // namespace

void launchcheck::checkLimits(Candidate &S) { LimitChecker(S).run(); }
