//===- Flatten.cpp - From a kernel's run to its footprint -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernel/Flatten.h"
#include "Source/Accesses.h"
#include "Values/ForFindings.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <set>

using namespace clang;
using namespace launchcheck;

using Node = Footprint::Node;
using NodeId = Footprint::NodeId;
using Slot = Footprint::Slot;

SmallVector<const NamedDecl *> launchcheck::partsOf(QualType Record) {
  SmallVector<const NamedDecl *> Parts;
  const CXXRecordDecl *Class = Record->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isUnion())
    return Parts;
  for (const CXXBaseSpecifier &Base : Class->bases())
    Parts.push_back(Base.getType()->getAsCXXRecordDecl()->getCanonicalDecl());
  llvm::append_range(Parts, Class->fields());
  return Parts;
}

QualType launchcheck::typeOfPart(const NamedDecl *Part) {
  if (const auto *Field = dyn_cast<FieldDecl>(Part))
    return Field->getType();
  return Part->getASTContext().getCanonicalTagType(cast<TagDecl>(Part));
}

/// What \p Part was read from, and its key. Null if it is no part of another.
static const PairTerm *projectionOf(const UnknownTerm *Part) {
  const auto *From = dyn_cast_or_null<PairTerm>(Part->arguments());
  return Part->is(Origin::Input) && From && From->rest() &&
                 isa<UnknownTerm>(From->first())
             ? From
             : nullptr;
}

/// Gives the way from a parameter to \p Part, and returns its type. The type is
/// null if there is none.
static QualType findPath(const UnknownTerm *Part, std::vector<uint32_t> &Path) {
  if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Part->variable())) {
    Path.push_back(Parameter->getFunctionScopeIndex());
    return Parameter->getType();
  }
  const PairTerm *From = projectionOf(Part);
  QualType Whole =
      From ? findPath(cast<UnknownTerm>(From->first()), Path) : QualType();
  if (Whole.isNull())
    return {};
  if (const ArrayType *Array = Whole->getAsArrayTypeUnsafe();
      Array && From->rest()->constant()) {
    Path.push_back(*From->rest()->constant());
    return Array->getElementType();
  }
  const auto *Key = dyn_cast<KeyTerm>(From->rest());
  SmallVector<const NamedDecl *> Parts = partsOf(Whole);
  auto *It = Key ? llvm::find(Parts, Key->decl()) : Parts.end();
  if (It == Parts.end())
    return {};
  Path.push_back(It - Parts.begin());
  return typeOfPart(*It);
}

static const Term *withoutCasts(const Term *T) {
  while (isa<CastTerm>(T) && T->type().isInteger() && T->type().Bits >= 32)
    T = T->operands().front();
  return T;
}

namespace {
class Flattener {
public:
  Flattener(const Run &R, const FileContext &File)
      : T(*R.Traced), File(File), HasChildren(!R.Visits.empty()) {
    Out.Nodes.emplace_back().Used.HasLost = true;
    Out.Sources.emplace_back();
    Always = constant(1, BoolType);
  }

  std::optional<Footprint> run() && {
    std::set<std::tuple<NodeId, NodeId, Variables, uint64_t, AccessKind>> Seen;
    for (const Trace::Access &A : T.Accesses) {
      Footprint::Access New{0, 0, variablesOf(A.Within), A.Bytes, A.Kind, 0};
      New.Address = node(A.Address);
      New.Condition = node(A.Reached);
      if (!Seen.emplace(New.Address, New.Condition, New.Loops, New.Bytes,
                        New.Kind)
               .second)
        continue;
      New.Source = source(A.Source);
      Out.Accesses.push_back(New);
    }
    // A child kernel may touch anything.
    if (HasChildren)
      Out.Accesses.push_back({0, Always, 0, 0, AccessKind::Unseen, 0});
    // A loop's conditions may bring up further loops.
    while (Out.Loops.size() < Loops.size())
      Out.Loops.push_back({node(Loops[Out.Loops.size()]->Continues)});
    if (FirstLoop + Loops.size() > MostVariables)
      return std::nullopt;
    return std::move(Out);
  }

private:
  /// An outer loop has a lower one.
  unsigned variableOf(const Trace::Loop *L) {
    if (L->Outer)
      variableOf(L->Outer);
    size_t Position = llvm::find(Loops, L) - Loops.begin();
    if (Position == Loops.size())
      Loops.push_back(L);
    return std::min<size_t>(FirstLoop + Position, MostVariables - 1);
  }

  Variables variablesOf(const Trace::Loop *L) {
    return L ? bit(variableOf(L)) | variablesOf(L->Outer) : 0;
  }

  Footprint::SourceId source(const Expr *E) {
    if (!E || !File.Calls.Users.holds(E->getBeginLoc()))
      return 0;
    Out.Sources.push_back(
        {E->getBeginLoc().getRawEncoding(), E->getEndLoc().getRawEncoding()});
    return Out.Sources.size() - 1;
  }

  /// A value that is no straight line in a loop's counter can stop the loop at
  /// one iteration, and let later ones through. A conjunction of bounds cannot.
  Variables loopsThatTurn(const Node &N) const {
    const Node &A = Out.Nodes[N.Operands[0]], &B = Out.Nodes[N.Operands[1]],
               &C = Out.Nodes[N.Operands[2]];
    if (N.Kind == Node::Binary && N.opcode() == BO_Mul)
      return A.Used.All & B.Used.All & ~AllAxes;
    bool IsConjunction =
        N.Type == BoolType && C.Kind == Node::Constant && !C.Detail;
    bool Turns = N.Kind == Node::Select
                     ? !IsConjunction
                     : N.Kind != Node::Both && A.Kind == Node::Select;
    return Turns ? N.Used.All & ~AllAxes : 0;
  }

  NodeId add(Node N, ArrayRef<NodeId> Operands = {}) {
    llvm::copy(Operands, N.Operands.begin());
    for (NodeId Operand : Operands)
      N.Used |= Out.uses(Operand);
    if (N.Kind == Node::Binary) {
      bool IsEquality = BinaryOperator::isEqualityOp(N.opcode()) &&
                        Out.Nodes[Operands[0]].Type != BoolType;
      if (IsEquality || N.opcode() == BO_Rem ||
          BinaryOperator::isBitwiseOp(N.opcode()))
        N.Used.Erratic |= N.Used.All;
      if (N.opcode() == BO_Div || N.opcode() == BO_Shr)
        N.Used.Coarse |= N.Used.All;
    }
    if (N.Kind == Node::Select)
      N.Used.Coarse |= Out.uses(Operands[0]).All;
    N.Used.Erratic |= loopsThatTurn(N);
    Out.Nodes.push_back(N);
    return Out.Nodes.size() - 1;
  }

  NodeId constant(uint64_t Bits, TermType Type) {
    return add({Node::Constant, Type, 0, Bits});
  }

  NodeId unknown(TermType Type, bool IsData = false) {
    Node N{Node::Unknown, Type};
    (IsData ? N.Used.HasData : N.Used.HasLost) = true;
    return add(N);
  }

  NodeId slot(Slot New) {
    // All extern __shared__ arrays start at one address.
    size_t Position = llvm::find_if(Out.Slots,
                                    [&](const Slot &Each) {
                                      return Each.Kind == Slot::DynamicShared &&
                                             New.Kind == Slot::DynamicShared;
                                    }) -
                      Out.Slots.begin();
    if (Position == MostVariables)
      return unknown(New.Type);
    Node N{Node::Slot, New.Type, 0, Position};
    N.Used.Slots = bit(Position);
    if (Position == Out.Slots.size())
      Out.Slots.push_back(std::move(New));
    return add(N);
  }

  NodeId global(const VarDecl *Variable) {
    QualType Type = Variable->getType();
    if (isDynamicShared(Variable) && Type->isIncompleteArrayType())
      return slot(
          {Slot::DynamicShared, {}, AddressType, Variable->getNameAsString()});
    if (!Variable->hasAttr<CUDASharedAttr>())
      return Type->isReferenceType() ? unknown(AddressType)
                                     : slot({Slot::Global});
    bool IsSized = isStaticShared(Variable) && !Variable->isInvalidDecl() &&
                   !Type->isIncompleteType();
    return slot({Slot::StaticShared,
                 {},
                 AddressType,
                 Variable->getNameAsString(),
                 IsSized
                     ? uint64_t(File.AST.getTypeSizeInChars(Type).getQuantity())
                     : UINT64_MAX});
  }

  /// What \p Next adds to \p Head, as a 64-bit number. Nothing unless that is
  /// all that it does with it.
  std::optional<NodeId> stepOf(const Term *Next, const Term *Head) {
    Next = withoutCasts(Next);
    if (Next == Head)
      return constant(0, IndexType);
    const auto *Sum = dyn_cast<BinaryTerm>(Next);
    if (!Sum || !BinaryOperator::isAdditiveOp(Sum->opcode()) ||
        !Sum->type().isInteger())
      return std::nullopt;
    const Term *Old = Sum->left(), *Added = Sum->right();
    if (Sum->opcode() == BO_Add && withoutCasts(Added) == Head)
      std::swap(Old, Added);
    std::optional<NodeId> Before = stepOf(Old, Head);
    if (!Before)
      return std::nullopt;
    NodeId Step = add({Node::Cast, IndexType}, node(Added));
    return add({Node::Binary, IndexType, Sum->opcode()}, {*Before, Step});
  }

  NodeId counter(const Term *Head, const Trace::Recurrence &R) {
    // A step that leads back to the counter gets this.
    Converted[Head] = unknown(Head->type());
    const Term *Next = R.Next->canonical();
    Node N{Node::Counter, Head->type(), BO_Add, variableOf(R.Of)};
    N.Used.All = bit(N.Detail);
    N.Source = source(T.Operations.lookup(Next));
    NodeId Initial = node(R.Initial);
    std::optional<NodeId> Step = stepOf(Next, Head);
    if (const auto *Scaled = dyn_cast<BinaryTerm>(withoutCasts(Next));
        !Step && Scaled && Scaled->type() == Head->type() &&
        Scaled->left() == Head &&
        llvm::is_contained({BO_Mul, BO_Div, BO_Shl, BO_Shr},
                           Scaled->opcode())) {
      N.Operator = Scaled->opcode();
      N.Used.Erratic = N.Used.All;
      Step = node(Scaled->right());
    }
    bool IsSteady =
        Step && !(Out.uses(*Step).All & N.Used.All) && !Out.uses(*Step).HasData;
    return add(N, {Initial, IsSteady && Head->type().isInteger() ? *Step : 0});
  }

  /// What one thread has left in shared memory may be its share of the work.
  bool isData(const UnknownTerm *U) {
    if (const PairTerm *From = projectionOf(U))
      return isData(cast<UnknownTerm>(From->first()));
    return U->is(Origin::Input) &&
           (!U->arguments() || U->arguments()->type() != AddressType ||
            !(Out.uses(node(U->arguments())).Slots & Out.sharedSlots()));
  }

  NodeId convertUnknown(const UnknownTerm *U) {
    if (ForFindings::isStrong(U))
      return node(ForFindings::presumptionOf(U));
    if (U->is(Origin::Status))
      return constant(0, U->type());
    if (size_t Position = llvm::find(T.Indices, U) - T.Indices.begin();
        Position < T.Indices.size()) {
      Node N{Position < FirstLoop ? Node::Index : Node::Size, AxisType, 0,
             Position % FirstLoop};
      N.Used.All = N.Kind == Node::Index ? bit(N.Detail) : 0;
      N.Used.Sizes = N.Kind == Node::Size ? bit(N.Detail) : 0;
      return add(N);
    }
    if (auto It = T.Recurrences.find(U); It != T.Recurrences.end())
      return counter(U, It->second);
    std::vector<uint32_t> Path;
    if (QualType Type = findPath(U, Path);
        !Type.isNull() && U->type() != AggregateType)
      return slot({Type->isPointerType() ? Slot::Pointer : Slot::Number,
                   std::move(Path), U->type()});
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(U->variable());
        Variable && Variable->hasGlobalStorage() && U->type() == AddressType &&
        !U->arguments())
      return global(Variable);
    return unknown(U->type(), isData(U));
  }

  NodeId convert(const Term *Value) {
    if (std::optional<uint64_t> Bits = Value->constant())
      return constant(*Bits, Value->type());
    if (const auto *U = dyn_cast<UnknownTerm>(Value))
      return convertUnknown(U);
    if (const auto *Choice = dyn_cast<SelectTerm>(Value);
        Choice && Choice->condition()->is(Origin::Status))
      return node(Choice->arm(false));
    if (!isa<BinaryTerm, CastTerm, SelectTerm>(Value))
      return unknown(Value->type());
    const auto *Both = dyn_cast<BinaryTerm>(Value);
    Node N{Both                   ? Node::Binary
           : isa<CastTerm>(Value) ? Node::Cast
                                  : Node::Select,
           Value->type(), Both ? uint32_t(Both->opcode()) : 0};
    N.Source = source(T.Operations.lookup(Value));
    return add(
        N, llvm::map_to_vector<3>(Value->operands(), [&](const Term *Operand) {
          return node(Operand);
        }));
  }

  NodeId node(const Term *Value) {
    Value = Value->canonical();
    if (auto It = Converted.find(Value); It != Converted.end())
      return It->second;
    NodeId Id = convert(Value);
    return Converted[Value] = Id;
  }

  NodeId node(const Path *Reached) {
    if (!Reached)
      return constant(0, BoolType);
    SmallVector<const Path *> New;
    const Path *P = Reached->significant();
    for (; P && !Converted.contains(P); P = P->SignificantBefore)
      New.push_back(P);
    NodeId All = P ? Converted[P] : Always;
    for (const Path *Each : llvm::reverse(New)) {
      NodeId Last = node(Each->Ordinarily);
      Converted[Each] = All = add({Node::Both, BoolType}, {All, Last});
    }
    return All;
  }

  const Trace &T;
  const FileContext &File;
  bool HasChildren;
  Footprint Out;
  NodeId Always = 0;
  std::vector<const Trace::Loop *> Loops;
  llvm::DenseMap<const void *, NodeId> Converted;
};
} // namespace

std::optional<Footprint> launchcheck::flatten(const Run &R,
                                              const FileContext &File) {
  return Flattener(R, File).run();
}
