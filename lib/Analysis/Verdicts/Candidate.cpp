//===- Candidate.cpp - Whether a fault is certain enough to report --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Candidate.h"
#include "Source/Libraries.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "Verdicts/Inputs.h"
#include "Verdicts/Modelled.h"
#include "Verdicts/Place.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace launchcheck;

Candidate::Candidate(const Visit &V, Case &C, const VisitContext &Context,
                     RuleSet &Known, Findings &Out)
    : V(V), C(C), Context(Context), Known(Known), Out(Out) {
  if (const Term *Address = C.resolve(V.Kernel))
    Function = asKernel(Address);
}

Findings
Candidate::examineCases(const Visit &V, const VisitContext &Context,
                        RuleSet Known,
                        llvm::function_ref<void(Candidate &)> Examine) {
  SmallVector<const Term *, 10> Sizes;
  for (Operand Part :
       {Operand::Block, Operand::Shared, Operand::Cluster, Operand::Grid})
    llvm::append_range(Sizes, V.sizes(Part));
  Findings Out;
  Case::forEach(V.Reached, V.Kernel, Sizes, [&](Case &C) {
    Candidate Each(V, C, Context, Known, Out);
    Examine(Each);
  });
  return Out;
}

std::optional<uint64_t> Candidate::exactValueOf(const Term *Size) {
  std::optional<uint64_t> Value = C.valueOf(Size);
  return Value && C.intendedValueOf(Size) == *Value ? Value : std::nullopt;
}

std::string Candidate::name() const { return Context.Kernels.name(Function); }

/// Whether a condition looks at the very value that is at fault.
bool Candidate::isGuarded(
    const Fault &F, ArrayRef<Requirement> Required, bool OnlyInputs,
    llvm::function_ref<bool(const UnknownTerm *)> MayBeLimit) {
  llvm::SmallPtrSet<const Term *, 8> Variables;
  walkTerms(V.sizes(F.Part, F.Axis), [&](const Term *T) {
    if (isa<NamedTerm>(T) && C.valueOf(T))
      Variables.insert(T);
    if (ForFindings::isStrong(T))
      Variables.insert(ForFindings::presumptionOf(T));
    return !isa<UnknownTerm>(T);
  });
  // A macro, a template argument or another file's variable is known by its
  // value alone.
  bool ByValue =
      F.Value > 1 &&
      (!OnlyInputs || Context.Options.Others || F.Part == Operand::Shared ||
       (V.Site->Within && V.Site->Within->isTemplateInstantiation()));
  uint64_t Dynamic =
      F.Part == Operand::Shared ? exactValueOf(V.Shared).value_or(0) : 0;
  return judges(
      Required, Context.File,
      [&](const Term *T) {
        return Variables.contains(T) ||
               (ByValue && (T->constant() == F.Value ||
                            (Dynamic && T->constant() == Dynamic)));
      },
      MayBeLimit);
}

uint64_t Candidate::leastValueOf(const Term *Size) {
  // A function that is called through a pointer may have dead branches.
  if (Context.Root != RootKind::Entry)
    return 0;
  uint64_t Least = C.rangeOf(Size).getUnsignedMin().getZExtValue();
  // A branch on what other code decides may be dead.
  if (Least <= 1 || Least > INT32_MAX ||
      !llvm::all_of(unknownsOf(Size),
                    [](const Term *U) { return U->is(Origin::Input); }))
    return 0;
  std::optional<std::vector<Requirement>> Required = requirementsOf(V.Reached);
  return Required && !comparesWithOthers(*Required, Size) ? Least : 0;
}

/// Choosing a branch is fair only for inputs that are no size themselves.
bool Candidate::mayChoose(const Fault &F) {
  // Another file's function may have results that this caller never asks for.
  if (Context.Root != RootKind::Entry || Context.Options.Others ||
      F.Id == Rule::EmptyLaunch || F.Id == Rule::MissingShared)
    return false;
  Unknowns Choosers =
      unknownsOf(SmallVector<const Term *>(llvm::make_first_range(C.Choices)));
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

static SmallVector<const Term *> conditionsOf(ArrayRef<Requirement> Required) {
  return SmallVector<const Term *>(llvm::make_first_range(Required));
}

bool Candidate::isReachedOn(const Device &Target) const {
  std::optional<std::vector<Requirement>> Required = requirementsOf(V.Reached);
  if (!Required)
    return false;
  SmallVector<Binding, 2> Bound = bindDevice(conditionsOf(*Required), Target);
  return Bound.empty() || Witness(V.Reached, *Required).solve(Bound);
}

/// Whether the standard library computed \p Unknown from no input, so that it
/// is the same in every run. What a search of the devices finds is not.
static bool isPredetermined(const UnknownTerm *Unknown) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Unknown->source());
  if (!Unknown->is(Origin::Computed) || !Call || !Call->getDirectCallee() ||
      !isInLibrary(Call->getDirectCallee()))
    return false;
  bool HasInput = false;
  walkTerms(Unknown, [&](const Term *T) {
    HasInput |= isa<UnknownTerm>(T) && !T->isLost();
    return !HasInput;
  });
  return !HasInput;
}

namespace {
/// A likely one rules a finding out, and a possible one makes it a remark.
enum class DeviceTest { None, Possible, Likely };
} // namespace

/// Whether a condition on \p U keeps the failing devices from the launch.
static DeviceTest testOfDevice(const UnknownTerm *U,
                               const Candidate::Circumstances &Given,
                               const FileContext &File) {
  if (!Given.Target)
    return DeviceTest::None;
  InputKind Kind = kindOf(U, &File);
  const Term *Stored = ForFindings::presumptionOf(U);
  bool IsInput = U->is(Origin::Input);
  if (Kind == InputKind::Device || (Stored && Stored->is(Origin::Device)) ||
      isAboutDevice(U) ||
      (Given.WorksSomewhere && Kind == InputKind::Unseen && !IsInput))
    return DeviceTest::Likely;
  // Unseen code may have put anything into memory, a device's property too.
  // A constructor may have put one into a field.
  bool MayHoldProperty =
      Given.WorksSomewhere
          ? (!IsInput || (!U->variable() && U->arguments())) &&
                Kind != InputKind::NoSize && Kind < InputKind::Dimension
          : !IsInput && Kind == InputKind::Unseen && U->type() != BoolType &&
                !U->isLost() && U->source() &&
                File.Calls.Users.holds(U->source()->getExprLoc()) &&
                !U->source()->getType()->isEnumeralType();
  return MayHoldProperty ? DeviceTest::Possible : DeviceTest::None;
}

/// Why a fault that has a witness may yet not happen, or empty.
std::string Candidate::findCaveat(const Fault &F,
                                  ArrayRef<Requirement> Required,
                                  const Unknowns &Deciding,
                                  const Circumstances &Given, Witness &Inputs) {
  if (V.IsInKeptLambda)
    return "this takes the lambda to be run, with the values that it had when "
           "it was handed over";
  const FileContext *File = &Context.File;
  auto MayBeLimit = [&](const UnknownTerm *U) {
    return (Given.Target && (Given.WorksSomewhere || !U->is(Origin::Input))) ||
           isGuarded(F, Inputs.openRequirements(), /*OnlyInputs=*/true,
                     [&](const UnknownTerm *Divided) { return Divided == U; });
  };
  for (const UnknownTerm *Each : Deciding)
    if (testOfDevice(Each, Given, *File) != DeviceTest::None ||
        (!isPointerOrStatus(Each) && mayNameDevice(Each, File) &&
         MayBeLimit(Each))) {
      std::string Name = inputName(Each, conditionsOf(Required), File);
      return concat("the test of ",
                    Name.empty() ? "an unknown value" : "'" + Name + "'",
                    " may be there to prevent this");
    }
  if (mentions(Required, [](const Term *T) {
        const UnknownTerm *Check = asUnverifiedCheck(T);
        return Check &&
               (Check->source() ||
                llvm::any_of(ForFindings::unknownsOf(Check->arguments()),
                             isPredetermined));
      }))
    return "this takes a condition to hold that could not be evaluated";
  std::vector<Requirement> Read = Required;
  for (const Term *Size : V.sizes(F.Part, F.Axis))
    Read.emplace_back(Size, true);
  if (const Expr *Call = nullptr; mentions(Read, [&](const Term *T) {
        return Call || (Call = borrowerOf(T, Context.Whole));
      })) {
    StringRef Text = shortText(Call, Context.AST);
    return concat("this takes ",
                  Text.empty() ? "unseen code" : "'" + Text.str() + "'",
                  " not to cast const away");
  }
  // The parent's shape is not known, and only its first thread is in every one.
  SmallVector<Binding, 2> FirstThread;
  for (const UnknownTerm *Each :
       llvm::make_filter_range(Deciding, isThreadIndex))
    FirstThread.emplace_back(Each, 0);
  return FirstThread.empty() || Witness(V.Reached, Required).solve(FirstThread)
             ? ""
             : "this needs a thread that the kernel's own launch may not have";
}

Diagnosis *Candidate::report(const Fault &F, const std::string &Message,
                             const Circumstances &Given) {
  if (Known.contains(F.Id) || (!C.Choices.empty() && !mayChoose(F)) ||
      (Given.WorksSomewhere && Context.Root != RootKind::Entry) ||
      isStoppedByFramework(*this, F.Id))
    return nullptr;
  std::optional<std::vector<Requirement>> Required = requirementsOf(V.Reached);
  if (!Required)
    return nullptr;
  llvm::append_range(*Required, C.Choices);
  SmallVector<const Term *> Conditions = conditionsOf(*Required);
  Unknowns Deciding = ForFindings::unknownsOf(Conditions, /*OnlyStrong=*/true);
  SmallVector<Binding, 2> Bound;
  if (Given.Target)
    Bound = bindDevice(Conditions, *Given.Target);
  llvm::erase_if(Deciding, [&](const UnknownTerm *U) {
    return llvm::is_contained(llvm::make_first_range(Bound), U);
  });
  auto Any = [&](auto Predicate) { return llvm::any_of(Deciding, Predicate); };
  bool OnlyInputs = !Any([](const UnknownTerm *U) {
    return U->origin() != Origin::Input && !isPointerOrStatus(U);
  });
  // With the other files in sight, what they decide is no longer a free choice.
  if (((!C.Choices.empty() ||
        (Context.Options.Others && Given.Caveat.empty())) &&
       !OnlyInputs) ||
      Any([&](const UnknownTerm *U) {
        return testOfDevice(U, Given, Context.File) == DeviceTest::Likely;
      }))
    return nullptr;
  Witness Inputs(V.Reached, *Required);
  if (!Inputs.solve(Bound) ||
      (isGuarded(F, *Required, OnlyInputs) &&
       isGuarded(F, Inputs.openRequirements(), OnlyInputs)))
    return nullptr;
  std::string Caveat = Given.Caveat.empty()
                           ? findCaveat(F, *Required, Deciding, Given, Inputs)
                           : Given.Caveat;
  Known.set(F.Id, Caveat.empty());

  Diagnosis &D =
      Out.emplace_back(placeDiagnosis(F.Id, V, F.Part, F.Axis, Context.File));
  D.Message = Message;
  D.Kernel = Function ? name() : "";
  D.IsRemark = !Caveat.empty();
  addLoopNote(D, *this);
  addValueNotes(D, V.sizes(F.Part, F.Axis), C, Context.AST);
  addChoiceNote(D, Inputs);
  addContextNotes(D, V, Context.File);
  if (!Caveat.empty())
    D.Notes.push_back({D.Loc, Caveat});
  else if (!OnlyInputs || Context.Root != RootKind::Entry)
    D.Notes.push_back({D.Loc, "whether the launch is reached depends on code "
                              "that was not followed"});
  return &D;
}

void Candidate::addChoiceNote(Diagnosis &D, Witness &Inputs) {
  SmallVector<const Term *> Conditions(llvm::make_first_range(C.Choices));
  SmallVector<std::string> Values;
  for (const UnknownTerm *Unknown : unknownsOf(Conditions))
    if (std::string Name = inputName(Unknown, Conditions, &Context.File);
        !Name.empty())
      Values.push_back(concat(
          "'", Name, "' is ",
          formatValue(Inputs.evaluate(Unknown).value_or(0), Unknown->type())));
  if (!Values.empty())
    D.Notes.push_back({D.Loc, "this happens, for example, when " +
                                  llvm::join(Values, " and ")});
}
