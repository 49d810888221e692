//===- Export.cpp - Terms, as the nodes of a summary ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/Export.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "Verdicts/Inputs.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;
using summary::Node;
using summary::NodeId;

Exporter::Exporter(summary::File &Out, const FileContext &File, Symbols &Names,
                   const FunctionDecl *Root, ArrayRef<PendingCall> Calls)
    : Out(Out), File(File), Names(Names), Root(Root), Calls(Calls) {
  for (auto [Position, Each] : llvm::enumerate(Calls))
    if (Each.Inputs)
      CallsByInputs[Each.Inputs] = Position;
  if (Out.Nodes.empty())
    add({Node::Unknown, AggregateType, uint64_t(Origin::Imprecise)});
}

NodeId Exporter::add(Node N) {
  Out.Nodes.push_back(std::move(N));
  return Out.Nodes.size() - 1;
}

/// Nothing if the part has no fixed place.
static std::optional<std::string> stepFor(const Term *Key) {
  if (const auto *Field = dyn_cast<KeyTerm>(Key))
    return Field->isInUnion() ? std::nullopt
           : Field->decl()    ? std::optional(stepTo(Field->decl()))
                              : "";
  if (Key->type() == IndexType && Key->constant())
    return std::to_string(*Key->constant()) + '/';
  return std::nullopt;
}

std::optional<Exporter::Reference> Exporter::referenceOf(const Term *T) {
  if (!isa<UnknownTerm>(T))
    return std::nullopt;
  const auto *U = cast<UnknownTerm>(T);
  if (auto It = CallsByInputs.find(U->arguments()); It != CallsByInputs.end())
    return Reference{Node::Result, "", It->second};
  // Those of a kept lambda get nothing from the callers.
  if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(U->variable()))
    return Root && llvm::is_contained(Root->parameters(), Parameter)
               ? std::optional(Reference{Node::Parameter, stepTo(Parameter)})
               : std::nullopt;
  // A global's address has no arguments.
  if (isa_and_nonnull<VarDecl>(U->variable()) && U->arguments())
    return Reference{Node::Global, Names.of(U->variable()) + '/'};
  if (U->is(Origin::Input) && U->type() == AddressType && !U->source() &&
      !U->arguments())
    return Reference{Node::Parameter, StepToThis};

  const auto *Projected = dyn_cast_or_null<PairTerm>(U->arguments());
  const Term *Key = Projected ? Projected->rest() : nullptr;
  if (!Key || U->isLost())
    return std::nullopt;
  bool IsLoad = Key->type() == AddressType;
  std::optional<std::string> Step = IsLoad ? "*/" : stepFor(Key);
  std::optional<Reference> Whole =
      Step ? referenceOf(IsLoad ? Key : Projected->first()) : std::nullopt;
  if (Whole) {
    Whole->Path += *Step;
    Whole->IsStale |= IsLoad && !Projected->first()->is(Origin::Input);
  }
  return Whole;
}

NodeId Exporter::convertUnknown(const UnknownTerm *U) {
  const Term *Taken = ForFindings::presumptionOf(U);
  if (ForFindings::isStrong(U))
    return node(Taken);
  // A pointer or a status decides no size, so any value of it is possible.
  Origin From = U->is(Origin::Opaque) && isPointerOrStatus(U) ? Origin::Input
                                                              : U->origin();
  bool IsCall = isa_and_nonnull<CallExpr>(U->source()) && U->arguments();
  NodeId Own = Taken ? add({Node::Presumed, U->type(), 1, "", {node(Taken)}})
                     : add({Node::Unknown,
                            U->type(),
                            uint64_t(From),
                            "",
                            {IsCall ? node(U->arguments()) : 0},
                            {kindOf(U, &File),
                             U->isLost() ? "" : inputName(U, Written, &File)}});
  std::optional<Reference> R = referenceOf(U);
  if (!R || (Taken && (R->Kind != Node::Result || R->IsStale)))
    return Own;
  Own = add({R->Kind,
             U->type(),
             R->Kind == Node::Result ? call(R->Call) : 0,
             R->Path,
             {Own}});
  return R->IsStale ? add({Node::Presumed, U->type(), 0, "", {Own}}) : Own;
}

NodeId Exporter::convert(const Term *T) {
  if (const auto *U = dyn_cast<UnknownTerm>(T))
    return convertUnknown(U);
  Node N{Node::Constant, T->type(), T->constant().value_or(0)};
  ArrayRef<const Term *> Operands = T->operands();
  switch (T->kind()) {
  case Term::Constant:
    break;
  case Term::Binary:
    N = {Node::Binary, T->type(), cast<BinaryTerm>(T)->opcode()};
    break;
  case Term::Math:
    N = {Node::Math, T->type(), uint64_t(cast<MathTerm>(T)->function())};
    break;
  case Term::Cast:
    N.Kind = Node::Cast;
    break;
  case Term::Select:
    N.Kind = Node::Select;
    break;
  case Term::Pair:
    N.Kind = Node::Pair;
    break;
  case Term::Update: {
    const auto *Changed = cast<UpdateTerm>(T);
    std::optional<std::string> Step = stepFor(Changed->key());
    return Step ? add({Node::Update,
                       T->type(),
                       0,
                       *Step,
                       {node(Changed->base()), node(Changed->value())}})
                : 0;
  }
  default:
    return add({Node::Unknown, T->type(), uint64_t(Origin::Imprecise)});
  }
  llvm::transform(Operands, N.Operands.begin(),
                  [&](const Term *Operand) { return node(Operand); });
  return add(std::move(N));
}

NodeId Exporter::node(const Term *T) {
  llvm::SaveAndRestore Outermost(Written, Written ? Written : T);
  T = T->canonical();
  if (auto It = Exported.find(T); It != Exported.end())
    return It->second;
  NodeId Id = convert(T);
  return Exported[T] = Id;
}

NodeId Exporter::node(const Path *P) {
  SmallVector<const Path *> New;
  for (; P->Condition && !Exported.contains(P); P = P->Before)
    New.push_back(P);
  NodeId Last = Exported.lookup(P);
  for (const Path *Each : llvm::reverse(New)) {
    Last = add({Node::Condition,
                BoolType,
                Each->Incidental,
                "",
                {node(Each->Condition), Last}});
    Exported[Each] = Last;
  }
  return Last;
}

NodeId Exporter::argument(const Term *Value, const Path *Reached) {
  NodeId Own = node(Value);
  std::optional<std::vector<Requirement>> Required = requirementsOf(Reached);
  if (Required && Required->empty())
    return Own;
  llvm::SmallPtrSet<const Term *, 8> Constants;
  walkTerms(Value, [&](const Term *T) {
    if (isa<NamedTerm>(T) && T->constant())
      Constants.insert(T);
    return !isa<UnknownTerm>(T);
  });
  bool IsGuarded =
      !Required ||
      (!Constants.empty() &&
       judges(*Required, File,
              [&](const Term *T) { return Constants.contains(T); })) ||
      (Value->type().isInteger() && comparesWithOthers(*Required, Value));
  return IsGuarded ? add({Node::Presumed, Value->type(), 0, "", {Own}}) : Own;
}

static bool hasLowerBound(const Term *Value, const Path *Reached) {
  constexpr unsigned Fuel = 64;
  if (!Value->type().isInteger() || Value->type().Bits < 16 ||
      Value->constant())
    return false;
  llvm::ConstantRange Range = Reached->ranges(Fuel).of(Value);
  return Value->type().isSigned() ? Range.getSignedMin().sgt(1)
                                  : Range.getUnsignedMin().ugt(1);
}

uint32_t Exporter::call(size_t Position) {
  if (auto It = ExportedCalls.find(Position); It != ExportedCalls.end())
    return It->second;
  NodeId All = 0;
  bool HasLowerBound = false;
  for (const auto &[Step, Value, Pointee] : Calls[Position].Arguments) {
    const Path *Reached = Calls[Position].Reached;
    HasLowerBound |= hasLowerBound(Value, Reached);
    NodeId Own = argument(Pointee ? Pointee : Value, Reached);
    if (Pointee)
      Own = add({Node::Update, AddressType, 0, "*/", {node(Value), Own}});
    All = add({Node::Update, AggregateType, 0, Step, {All, Own}});
  }
  Out.Calls.push_back({Names.of(Calls[Position].Callee), All, HasLowerBound});
  return ExportedCalls[Position] = Out.Calls.size() - 1;
}
