//===- TermBuilder.cpp - Making and folding terms -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/TermBuilder.h"
#include "Values/ForFindings.h"
#include "clang/Basic/LLVM.h"

using namespace clang;
using namespace launchcheck;

unsigned TermBuilder::IdentityInfo::getHashValue(const Identity &Id) {
  constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
  auto [Kind, A, B, C, Detail] = Id;
  uint64_t Sum = Detail;
  for (const Term *Operand : {A, B, C})
    Sum = Sum * GoldenRatio + reinterpret_cast<uintptr_t>(Operand);
  return llvm::DenseMapInfo<uint64_t>::getHashValue(Sum * GoldenRatio + Kind);
}

template <typename Kind> const Term *TermBuilder::make(Kind T) {
  // What an unknown was computed from is no part of its value.
  if (!isa<UnknownTerm, PairTerm>(static_cast<Term *>(&T))) {
    for (const Term *Operand : T.operands()) {
      T.HasAddress |= Operand->HasAddress && T.Type != BoolType;
      T.Depth = std::max<uint16_t>(T.Depth, Operand->Depth + 1);
    }
  }
  if (T.Depth > MaxDepth) {
    if (T.Canonical && T.Canonical->Depth < MaxDepth)
      return T.Canonical;
    LostAddress |= T.HasAddress;
    return lost(T.Type);
  }
  Term *New = new (Arena) Kind(T);
  if (!New->Canonical)
    New->Canonical = New;
  assert(New->Canonical->Canonical == New->Canonical &&
         New->Canonical->Type == New->Type);
  return New;
}

template <typename Kind>
const Term *TermBuilder::intern(const Kind &T, uint64_t Detail) {
  assert(llvm::all_of(T.operands(), [](const Term *Operand) {
    return Operand->Canonical == Operand;
  }));
  const Term *&Slot = Unique[{T.kind() << 16 | T.Type.id(), T.Ops[0], T.Ops[1],
                              T.Ops[2], Detail}];
  if (!Slot)
    Slot = make(T);
  return Slot;
}

/// \p T is dropped if it says no more than its canonical form.
template <typename Kind>
const Term *TermBuilder::written(Kind T, const Term *Canonical,
                                 bool HasSameDetail) {
  if (Canonical->kind() == T.kind() && HasSameDetail &&
      llvm::equal(T.Ops, Canonical->Ops))
    return Canonical;
  T.Canonical = Canonical;
  return make(T);
}

const Term *TermBuilder::constant(uint64_t Bits, TermType Type) {
  Bits = wrap(Bits, Type);
  return intern(ConstantTerm(Type, Bits), Bits);
}

const Term *TermBuilder::unknown(TermType Type, Origin From, const Expr *Source,
                                 const Term *Arguments,
                                 const NamedDecl *Variable) {
  return make(UnknownTerm(Type, From, Source, Arguments, Variable));
}

const Term *TermBuilder::imported(TermType Type, Origin From,
                                  const Term *Arguments,
                                  const InputInfo &Info) {
  UnknownTerm T(Type, From, nullptr, Arguments, nullptr);
  T.Imported = &Info;
  return make(T);
}

const Term *TermBuilder::presuming(const Term *Unknown, Presumed Value) {
  // Notes explain a size by its written form.
  bool IsStrong = ForFindings::isStrong(Value);
  const Term *Taken = ForFindings::value(Value);
  if (!IsStrong)
    Taken = Taken->Canonical;
  // What is certain needs no presumption.
  if (Taken == Unknown || !isa<UnknownTerm>(Unknown))
    return Unknown;
  const Term *&Slot = Presuming[{Unknown, Taken}];
  if (!Slot) {
    UnknownTerm T = *cast<UnknownTerm>(Unknown);
    T.Presumption = Taken->Depth < MaxDepth / 4 ? Taken : lost(T.Type);
    T.Depth = T.Presumption->Depth + 1;
    T.IsStrong = IsStrong;
    T.Canonical = nullptr;
    Slot = make(T);
  }
  return Slot;
}

const Term *TermBuilder::twoFaced(const Term *ForProofs,
                                  const Term *ForFindings) {
  // A status is zero for findings, and may be either for a proof.
  return select(unknown(BoolType, Origin::Status), ForProofs, ForFindings);
}

const Term *TermBuilder::takenToPass(const Term *Condition, const Expr *Guess) {
  return select(unknown(BoolType, Origin::Status, Guess, Condition), Condition,
                boolean(true));
}

static bool isAddress(const Term *T) {
  const auto *Part = dyn_cast<MemberTerm>(T);
  return Part ? isAddress(Part->base()) : isa<FunctionTerm, ObjectTerm>(T);
}

const Term *TermBuilder::foldBinary(BinaryOperatorKind Op, const Term *A,
                                    const Term *B) {
  BinaryTerm T(Op, A, B);
  std::optional<uint64_t> Left = A->constant(), Right = B->constant();
  if (Left && Right) {
    std::optional<uint64_t> Result = applyBinary(Op, A->Type, *Left, *Right);
    return Result ? constant(*Result, T.Type) : lost(T.Type);
  }
  if (A->Type.isInteger() && isComparison(Op)) {
    if (A == B)
      return boolean(*applyBinary(Op, A->Type, 0, 0));
    if (const MemberTerm *First = asElement(A), *Second = asElement(B);
        First && Second && First->base() == Second->base())
      return foldBinary(Op, First->key(), Second->key());
    if ((Op == BO_EQ || Op == BO_NE) &&
        ((isAddress(A) && Right == 0) || (isAddress(B) && Left == 0)))
      return boolean(Op == BO_NE);
    // Two negations cancel.
    if (const auto *Inner = dyn_cast<BinaryTerm>(A);
        Op == BO_EQ && A->Type == BoolType && Right == 0 && Inner &&
        Inner->opcode() == BO_EQ && Inner->right() == B)
      return Inner->left();
  }
  return intern(T, Op);
}

const Term *TermBuilder::binary(BinaryOperatorKind Op, const Term *A,
                                const Term *B) {
  BinaryTerm T(Op, A, B);
  if (A->Type == AggregateType || B->Type == AggregateType ||
      (A->Type != B->Type && Op != BO_Shl && Op != BO_Shr))
    return unknown(T.Type, Origin::Imprecise, nullptr, pair(A, B));
  return written(T, foldBinary(Op, A->Canonical, B->Canonical));
}

const Term *TermBuilder::convert(const Term *Value, TermType To,
                                 bool IsExplicit) {
  if (Value->Type == To)
    return Value;
  if (Value->Type == AggregateType || To == AggregateType)
    return unknown(To, Origin::Imprecise, nullptr, Value);
  if (To == BoolType)
    return truth(Value);
  const Term *Canonical;
  if (!Value->constant())
    Canonical = intern(CastTerm(Value->Canonical, To, /*IsExplicit=*/false));
  else if (std::optional<uint64_t> Result =
               applyCast(Value->Type, To, *Value->constant()))
    Canonical = constant(*Result, To);
  else
    Canonical = lost(To);
  return written(CastTerm(Value, To, IsExplicit), Canonical, !IsExplicit);
}

const Term *TermBuilder::math(MathFunction F, const Term *Value) {
  const Term *Canonical;
  if (!Value->constant())
    Canonical = intern(MathTerm(F, Value->Canonical), llvm::to_underlying(F));
  else if (std::optional<uint64_t> Result =
               applyMath(F, Value->Type, *Value->constant()))
    Canonical = constant(*Result, Value->Type);
  else
    Canonical = lost(Value->Type);
  return written(MathTerm(F, Value), Canonical);
}

const Term *TermBuilder::select(const Term *Condition, const Term *A,
                                const Term *B) {
  if (std::optional<uint64_t> Known = Condition->constant())
    return *Known ? A : B;
  if (A->Canonical == B->Canonical)
    return A;
  if (A->Type != B->Type) {
    LostAddress |= A->HasAddress || B->HasAddress;
    return lost(A->Type);
  }
  // Reading an uninitialised scalar is undefined, so no valid run does.
  for (auto [Unset, Set] : {std::pair(A, B), std::pair(B, A)})
    if (Unset->is(Origin::Uninitialized) && Unset->Type != AggregateType &&
        !Set->constant())
      return Set;
  if (A->Type == BoolType && A->constant() && B->constant())
    return *A->constant() ? Condition : negation(Condition);
  return written(
      SelectTerm(Condition, A, B),
      intern(SelectTerm(Condition->Canonical, A->Canonical, B->Canonical)));
}

const Term *TermBuilder::truth(const Term *Value) {
  return Value->Type == BoolType
             ? Value
             : binary(BO_NE, Value, constant(0, Value->Type));
}

const Term *TermBuilder::negation(const Term *Condition) {
  return binary(BO_EQ, Condition, boolean(false));
}

const Term *TermBuilder::named(const Term *Value, const NamedDecl *Variable,
                               const Expr *Source) {
  if (Value->Type == AggregateType || Value->HasAddress)
    return Value;
  return written(NamedTerm(Value, Variable, Source), Value->Canonical);
}

const Term *TermBuilder::pair(const Term *First, const Term *Rest) {
  return make(PairTerm(First, Rest));
}

const Term *TermBuilder::object() {
  ObjectTerm T(Objects++);
  T.HasAddress = true;
  return make(T);
}

const Term *TermBuilder::function(const FunctionDecl *Function) {
  FunctionTerm T(Function);
  T.HasAddress = true;
  return intern(T, reinterpret_cast<uintptr_t>(Function));
}

const Term *TermBuilder::key(const NamedDecl *Part, bool InUnion) {
  return intern(KeyTerm(Part, InUnion),
                reinterpret_cast<uintptr_t>(Part) | InUnion);
}

const Term *TermBuilder::member(const Term *Address, const Term *Key) {
  return intern(MemberTerm(Address->Canonical, Key->Canonical));
}

static bool areDistinct(const Term *A, const Term *B) {
  return A != B && (A->type() != IndexType || B->type() != IndexType ||
                    (A->constant() && B->constant()));
}

const Term *TermBuilder::update(const Term *Aggregate, const Term *Key,
                                const Term *Value) {
  if (isUnionKey(Key))
    return make(UpdateTerm(lost(AggregateType), Key, Value));
  // Dropping the part's old value keeps a loop's stores from piling up.
  SmallVector<const UpdateTerm *> Later;
  for (const auto *T = dyn_cast<UpdateTerm>(Aggregate); T;
       T = dyn_cast<UpdateTerm>(T->base())) {
    if (T->key() != Key) {
      Later.push_back(T);
      continue;
    }
    Aggregate = T->base();
    for (const UpdateTerm *Kept : llvm::reverse(Later))
      Aggregate = make(UpdateTerm(Aggregate, Kept->key(), Kept->value()));
    break;
  }
  return make(UpdateTerm(Aggregate, Key, Value));
}

const Term *TermBuilder::projectUncached(const Term *Aggregate, const Term *Key,
                                         TermType Type, const Expr *Source) {
  if (isa<ConstantTerm>(Aggregate))
    return constant(0, Type);
  if (const auto *Whole = dyn_cast<UnknownTerm>(Aggregate)) {
    // Memory is an input where a caller's pointer leads to it, not a global.
    Origin From = Whole->origin();
    if (From == Origin::Input && Key->Type == AddressType &&
        !Key->is(Origin::Input))
      From = Origin::Opaque;
    const Term *Part = unknown(Type, From, Source, pair(Aggregate, Key));
    const Term *Taken = ForFindings::presumptionOf(Whole);
    return Taken
               ? presuming(Part,
                           Presumed::strongly(project(Taken, Key, Type, Source),
                                              Whole->IsStrong))
               : Part;
  }
  if (isa<KeyTerm>(Aggregate))
    return unknown(Type, Origin::Opaque, Source, Key);
  if (const auto *Choice = dyn_cast<SelectTerm>(Aggregate))
    return select(Choice->condition(),
                  project(Choice->arm(true), Key, Type, Source),
                  project(Choice->arm(false), Key, Type, Source));
  const auto *Last = dyn_cast<UpdateTerm>(Aggregate);
  if (!Last)
    return lost(Type);
  const Term *Value = readAs(Last->value(), Type, Source);
  return Last->key() == Key ? Value
                            : select(binary(BO_EQ, Key, Last->key()), Value,
                                     project(Last->base(), Key, Type, Source));
}

const Term *TermBuilder::project(const Term *Aggregate, const Term *Key,
                                 TermType Type, const Expr *Source) {
  const auto *Last = dyn_cast<UpdateTerm>(Aggregate);
  for (; Last && areDistinct(Last->key(), Key);
       Last = dyn_cast<UpdateTerm>(Aggregate))
    Aggregate = Last->base();
  if (Aggregate->Type != AggregateType)
    return lost(Type);
  if (Last && Last->key() == Key && Last->value()->Type == Type)
    return Last->value();
  std::tuple Id{Aggregate, Key, Type.id()};
  if (const Term *Known = Projections.lookup(Id))
    return Known;
  const Term *Result = projectUncached(Aggregate, Key, Type, Source);
  Projections[Id] = Result;
  return Result;
}

const Term *TermBuilder::readAs(const Term *Value, TermType Type,
                                const Expr *Source) {
  if (Value->Type == Type)
    return Value;
  if (Value->Type != AggregateType)
    return lost(Type);
  if (const auto *Choice = dyn_cast<SelectTerm>(Value);
      Choice && Value->Depth < 8)
    return select(Choice->condition(), readAs(Choice->arm(true), Type, Source),
                  readAs(Choice->arm(false), Type, Source));
  return isa<UnknownTerm>(Value) && !Value->is(Origin::Uninitialized)
             ? project(Value, key(nullptr), Type, Source)
             : lost(Type);
}

const Term *TermBuilder::opaqueFunctionOf(const Term *Value) {
  return project(key(nullptr), Value->Canonical, Value->Type);
}
