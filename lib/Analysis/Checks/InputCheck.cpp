//===- InputCheck.cpp - Rules on the inputs that break a launch -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/InputCheck.h"
#include "Source/KnownFunctions.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostInputs = 8;
static constexpr unsigned MostSearchesPerLaunch = 8;

static bool isPointer(const UnknownTerm *Unknown) {
  if (const auto *Variable = dyn_cast_or_null<ValueDecl>(Unknown->variable()))
    return Variable->getType()->isPointerType();
  return Unknown->source() && Unknown->source()->getType()->isPointerType();
}

static bool namesLaunchShape(const UnknownTerm *Unknown,
                             const FileContext &File) {
  static const llvm::Regex Hint("thread|block|tile|grid|launch|config",
                                llvm::Regex::IgnoreCase);
  return isAxisOfDim3(Unknown) || Hint.match(inputName(Unknown, {}, File));
}

/// A block, or a whole dim3, that unseen code chose was most likely chosen to
/// fit.
static bool isInput(const UnknownTerm *Unknown, Operand Part,
                    const FileContext &File) {
  if (Part != Operand::Grid)
    return isProblemSize(Unknown, File) ||
           (isPlainData(Unknown, File) && !namesLaunchShape(Unknown, File));
  return Unknown->origin() == Origin::Input ||
         (Unknown->origin() == Origin::Opaque && !isAxisOfDim3(Unknown));
}

/// Whether \p Input is part of \p Value, and does more than choose it.
static bool flowsInto(const UnknownTerm *Input, const Term *Value) {
  llvm::SmallSetVector<const Term *, 16> Parts;
  Parts.insert(Value->canonical());
  for (size_t Next = 0; Next < Parts.size() && !Parts.contains(Input); ++Next) {
    const Term *T = Parts[Next];
    if (isa<UnknownTerm>(T) && isPointerOrStatus(cast<UnknownTerm>(T)))
      continue;
    for (const Term *Operand : T->operands().drop_front(isa<SelectTerm>(T)))
      Parts.insert(Operand->canonical());
    if (const Term *Taken = ForFindings::presumptionOf(T))
      Parts.insert(Taken->canonical());
  }
  return Parts.contains(Input);
}

/// A comparison with what is not known may well be the bound. So may unseen
/// code that is asked about the input. Two extents that must be equal can both
/// be large.
bool InputSearch::isJudgedUnseen(const UnknownTerm *Input) const {
  return mentions(Required, [&](const Term *T) {
    const auto *Test = dyn_cast<BinaryTerm>(T);
    bool Decides =
        Test ? isComparison(Test->opcode()) && Test->left()->type() != BoolType
             : isa<UnknownTerm>(T) && T->type() == BoolType;
    auto MayBeLimit = [&](const UnknownTerm *U) {
      bool IsPeer = Test && BinaryOperator::isEqualityOp(Test->opcode()) &&
                    U->is(Origin::Opaque) && !flowsInto(Input, U);
      return U != Input && !IsPeer && !isPlainData(U, Context.File) &&
             mayDescribeDevice(U, Context.File);
    };
    return Decides && flowsInto(Input, T) &&
           llvm::any_of(ForFindings::unknownsOf(T), MayBeLimit);
  });
}

Unknowns InputSearch::inputsOf(const Term *Size, Operand Part) const {
  Unknowns Inputs = ForFindings::freeUnknownsOf(Size);
  // What only chooses between values, such as a pointer or a flag, is no size.
  llvm::erase_if(Inputs, [](const UnknownTerm *U) {
    return U->type() == BoolType || isPointerOrStatus(U) || isPointer(U);
  });
  if (Inputs.size() > MostInputs || llvm::any_of(Inputs, isDeviceProperty) ||
      !llvm::all_of(Inputs, [&](const UnknownTerm *U) {
        return isInput(U, Part, Context.File) ||
               (U->origin() == Origin::Input && Inputs.size() > 1);
      }))
    return {};
  llvm::erase_if(Inputs, [&](const UnknownTerm *U) {
    return !U->type().isInteger() || !isInput(U, Part, Context.File) ||
           isJudgedUnseen(U);
  });
  return Inputs;
}

std::optional<Witness> InputSearch::witnessAt(Varied Inputs,
                                              uint64_t Value) const {
  Witness Values(V.Reached, Required);
  Values.trustUnknowable();
  for (const UnknownTerm *Input : Inputs) {
    Values.set(Input, Value);
    if (!Values.rangeOf(Input).contains(llvm::APInt(Input->type().Bits, Value)))
      return std::nullopt;
  }
  return Values.solve(Inputs) ? std::optional(Values) : std::nullopt;
}

std::optional<uint64_t> InputSearch::leastFailing(Varied Inputs,
                                                  Test Fails) const {
  auto FailsAt = [&](uint64_t Value) {
    std::optional<Witness> Values = witnessAt(Inputs, Value);
    return Values && Fails(*Values);
  };
  uint64_t Most = INT64_MAX, Works = 0, Failing = 1;
  for (const UnknownTerm *Input : Inputs) {
    llvm::ConstantRange Range = Witness(V.Reached, {}).rangeOf(Input);
    bool IsSigned = Input->type().isSigned();
    if (IsSigned && Range.getSignedMax().isNonPositive())
      return std::nullopt;
    Most = (IsSigned ? Range.getSignedMax() : Range.getUnsignedMax())
               .getLimitedValue(Most);
  }
  while (!FailsAt(Failing)) {
    if (Failing >= Most)
      return std::nullopt;
    Works = std::exchange(Failing, std::min(Failing * 2, Most));
  }
  // A quotient is too large for small values, which no upper bound prevents.
  if (Failing == 1 && Most > 1 && !FailsAt(std::min<uint64_t>(Most, 1 << 20)))
    return std::nullopt;
  return *llvm::partition_point(
      llvm::seq(Works + 1, Failing),
      [&](uint64_t Value) { return !FailsAt(Value); });
}

Diagnosis InputSearch::diagnose(Rule Id, Operand Part, int Axis,
                                uint64_t Input) const {
  Diagnosis D = placeDiagnosis(Id, V, Part, Axis, Context.File);
  D.Kernel = nameOrPlaceholder(asKernel(V.Kernel));
  D.FailingInput = Input;
  return D;
}

static bool hasLostSize(const Visit &V) {
  return llvm::any_of(
      std::array{Operand::Grid, Operand::Block}, [&](auto Part) {
        return llvm::any_of(ForFindings::unknownsOf(V.sizes(Part)),
                            [&](const UnknownTerm *U) {
                              return U->isLost() && U->type().isInteger() &&
                                     V.Reached->ranges(1).of(U).isFullSet();
                            });
      });
}

void InputCheck::checkVisit(const Visit &V, const VisitContext &Context,
                            bool IsProved, Findings &Out) {
  auto IsConstant = [](const Term *T) { return T->constant(); };
  if (IsProved || Context.Root == RootKind::Indirect ||
      (llvm::all_of(V.Grid, IsConstant) && llvm::all_of(V.Block, IsConstant) &&
       IsConstant(V.Shared)))
    return;
  Progress &Launch = Launches[usersLaunch(V, Context.File)];
  unsigned Depth = V.Stack->Depth;
  Launch.WasLost |= Depth && hasLostSize(V);
  if (Context.Root != RootKind::Entry && (!Launch.WasLost || Launch.Depth))
    return;
  if (Launch.Depth ? Depth >= Launch.Depth
                   : Depth && Launch.Searches >= MostSearchesPerLaunch)
    return;
  std::optional<std::vector<Requirement>> Required = requirementsOf(V.Reached);
  if (!Required)
    return;
  ++Launch.Searches;
  if (std::optional<Diagnosis> D = find({V, Context, std::move(*Required)});
      D && !(V.Modelled && V.Modelled->Excluded.contains(D->Id))) {
    llvm::erase_if(Out, [&](const Diagnosis &Old) { return Old.Id == D->Id; });
    addContextNotes(*D, V, Context.File);
    Out.push_back(std::move(*D));
    Launch.Depth = Depth;
  }
}
