//===- Term.cpp - Symbolic values -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Term.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;
using namespace launchcheck;

const Term *launchcheck::beforeCast(const Term *Pointer) {
  const auto *Cast = llvm::dyn_cast_or_null<CastExpr>(Pointer->Source);
  return Pointer->Kind == Term::Unknown && Pointer->Ops[0] &&
                 Pointer->Ops[0]->Type == PointerType && Cast
             ? Pointer->Ops[0]
             : nullptr;
}

void launchcheck::walkTerms(llvm::ArrayRef<const Term *> Roots,
                            llvm::function_ref<bool(const Term *)> Visit) {
  llvm::SmallPtrSet<const Term *, 32> Seen;
  llvm::SmallVector<const Term *, 32> Work(llvm::reverse(Roots));
  while (!Work.empty())
    if (const Term *T = Work.pop_back_val();
        T && Seen.insert(T).second && Visit(T))
      Work.append(std::rbegin(T->Ops), std::rend(T->Ops));
}

const Term *TermBuilder::make(Term T) {
  // What an unknown was computed from is no part of its value.
  for (const Term *Operand : T.Ops) {
    if (!Operand || T.Kind == Term::Unknown || T.Kind == Term::Pair)
      continue;
    T.HasAddress |= Operand->HasAddress && T.Type != BoolType;
    T.Depth = std::max<uint16_t>(T.Depth, Operand->Depth + 1);
  }
  if (T.Depth > MaxDepth) {
    if (T.Canonical && T.Canonical->Depth < MaxDepth)
      return T.Canonical;
    LostAddress |= T.HasAddress;
    return unknown(T.Type, Origin::Imprecise);
  }
  auto *New = new (Arena) Term(T);
  if (!New->Canonical)
    New->Canonical = New;
  return New;
}

const Term *TermBuilder::intern(const Term &T) {
  uint32_t Tag = T.Kind << 24 | T.Type.Kind << 16 | T.Type.Bits << 8 | T.Op;
  const void *First = T.Decl ? static_cast<const void *>(T.Decl) : T.Ops[0];
  const Term *&Slot = Unique[{Tag, First, T.Ops[1], T.Ops[2], T.Bits}];
  if (!Slot)
    Slot = make(T);
  return Slot;
}

const Term *TermBuilder::written(Term T, const Term *Canonical) {
  if (Canonical->Kind == T.Kind && Canonical->Op == T.Op &&
      llvm::equal(T.Ops, Canonical->Ops))
    return Canonical;
  T.Canonical = Canonical;
  return make(T);
}

const Term *TermBuilder::constant(uint64_t Bits, TermType Type) {
  Term T{Term::Constant, Type};
  T.Bits = wrap(Bits, Type);
  return intern(T);
}

const Term *TermBuilder::unknown(TermType Type, Origin From, const Expr *Source,
                                 const Term *Arguments, const NamedDecl *Decl) {
  Term T{Term::Unknown, Type, uint8_t(From)};
  T.Ops[0] = Arguments;
  T.Source = Source;
  T.Decl = Decl;
  return make(T);
}

const Term *TermBuilder::presuming(const Term *Unknown, const Term *Presumed) {
  Presumed = Presumed->Canonical;
  if (Presumed == Unknown)
    return Unknown;
  const Term *&Slot = Presuming[{Unknown, Presumed}];
  if (!Slot) {
    Term T = *Unknown;
    T.Ops[1] = Presumed->Depth < MaxDepth / 4
                   ? Presumed
                   : unknown(T.Type, Origin::Imprecise);
    T.Depth = T.Ops[1]->Depth + 1;
    T.Canonical = nullptr;
    Slot = make(T);
  }
  return Slot;
}

static Term operation(Term::KindType Kind, TermType Type, unsigned Op,
                      const Term *A, const Term *B = nullptr,
                      const Term *C = nullptr) {
  return {Kind, Type, uint8_t(Op), false, 0, {A, B, C}};
}

static bool isAddress(const Term *T) {
  return T->Kind == Term::Object || T->Kind == Term::Function ||
         (T->Kind == Term::Member && isAddress(T->Ops[0]));
}

const Term *TermBuilder::foldBinary(BinaryOperatorKind Op, const Term *A,
                                    const Term *B) {
  TermType Type = isComparison(Op) ? BoolType : A->Type;
  std::optional<uint64_t> Left = A->constant(), Right = B->constant();
  if (Left && Right) {
    std::optional<uint64_t> Result = applyBinary(Op, A->Type, *Left, *Right);
    return Result ? constant(*Result, Type) : unknown(Type, Origin::Imprecise);
  }
  if (A->Type.isInteger() && isComparison(Op)) {
    if (A == B)
      return boolean(*applyBinary(Op, A->Type, 0, 0));
    if (A->Kind == Term::Member && B->Kind == Term::Member &&
        A->Ops[0] == B->Ops[0] && A->Ops[1]->Type == IndexType &&
        B->Ops[1]->Type == IndexType)
      return foldBinary(Op, A->Ops[1], B->Ops[1]);
    if ((Op == BO_EQ || Op == BO_NE) &&
        ((isAddress(A) && Right == 0) || (isAddress(B) && Left == 0)))
      return boolean(Op == BO_NE);
    // Two negations cancel.
    if (Op == BO_EQ && A->Type == BoolType && Right == 0 &&
        A->Kind == Term::Binary && A->opcode() == BO_EQ && A->Ops[1] == B)
      return A->Ops[0];
  }
  return intern(operation(Term::Binary, Type, Op, A, B));
}

const Term *TermBuilder::binary(BinaryOperatorKind Op, const Term *A,
                                const Term *B) {
  TermType Type = isComparison(Op) ? BoolType : A->Type;
  if (A->Type == AggregateType || B->Type == AggregateType ||
      (A->Type != B->Type && Op != BO_Shl && Op != BO_Shr))
    return unknown(Type, Origin::Imprecise, nullptr, pair(A, B));
  return written(operation(Term::Binary, Type, Op, A, B),
                 foldBinary(Op, A->Canonical, B->Canonical));
}

const Term *TermBuilder::cast(const Term *Value, TermType To, bool IsExplicit) {
  if (Value->Type == To)
    return Value;
  if (Value->Type == AggregateType || To == AggregateType)
    return unknown(To, Origin::Imprecise, nullptr, Value);
  if (To == BoolType)
    return truth(Value);
  const Term *Canonical;
  if (!Value->constant())
    Canonical = intern(operation(Term::Cast, To, 0, Value->Canonical));
  else if (std::optional<uint64_t> Result =
               applyCast(Value->Type, To, *Value->constant()))
    Canonical = constant(*Result, To);
  else
    Canonical = unknown(To, Origin::Imprecise);
  return written(operation(Term::Cast, To, IsExplicit, Value), Canonical);
}

const Term *TermBuilder::round(Rounding Direction, const Term *Value) {
  std::optional<uint64_t> Bits = Value->constant();
  return written(
      operation(Term::Round, Value->Type, unsigned(Direction), Value),
      Bits ? constant(applyRounding(Direction, *Bits), Value->Type)
           : intern(operation(Term::Round, Value->Type, unsigned(Direction),
                              Value->Canonical)));
}

const Term *TermBuilder::select(const Term *Condition, const Term *A,
                                const Term *B) {
  if (std::optional<uint64_t> Known = Condition->constant())
    return *Known ? A : B;
  if (A->Canonical == B->Canonical)
    return A;
  if (A->Type != B->Type) {
    LostAddress |= A->HasAddress || B->HasAddress;
    return unknown(A->Type, Origin::Imprecise);
  }
  // Reading an uninitialised scalar is undefined, so no valid run does.
  for (auto [Unset, Set] : {std::pair(A, B), std::pair(B, A)})
    if (Unset->Kind == Term::Unknown &&
        Unset->origin() == Origin::Uninitialized &&
        Unset->Type != AggregateType && !Set->constant())
      return Set;
  if (A->Type == BoolType && A->constant() && B->constant())
    return *A->constant() ? Condition : negation(Condition);
  return written(
      operation(Term::Select, A->Type, 0, Condition, A, B),
      intern(operation(Term::Select, A->Type, 0, Condition->Canonical,
                       A->Canonical, B->Canonical)));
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
  Term T = operation(Term::Named, Value->Type, 0, Value);
  T.Decl = Variable;
  T.Source = Source;
  return written(T, Value->Canonical);
}

const Term *TermBuilder::pair(const Term *A, const Term *B) {
  return A ? make(operation(Term::Pair, AggregateType, 0, A, B)) : B;
}

const Term *TermBuilder::object() {
  Term T{Term::Object, PointerType, 0, /*HasAddress=*/true};
  T.Bits = Objects++;
  return make(T);
}

const Term *TermBuilder::function(const NamedDecl *Function) {
  Term T{Term::Function, PointerType, 0, /*HasAddress=*/true};
  T.Decl = Function;
  return intern(T);
}

const Term *TermBuilder::key(const NamedDecl *Part, bool InUnion) {
  Term T{Term::Key, AggregateType, InUnion};
  T.Decl = Part;
  return intern(T);
}

const Term *TermBuilder::member(const Term *Address, const Term *Key) {
  return intern(operation(Term::Member, PointerType, 0, Address->Canonical,
                          Key->Canonical));
}

static bool areDistinct(const Term *A, const Term *B) {
  return A != B && (A->Type != IndexType || B->Type != IndexType ||
                    (A->constant() && B->constant()));
}

const Term *TermBuilder::update(const Term *Aggregate, const Term *Key,
                                const Term *Value) {
  if (Key->Kind == Term::Key && Key->Op)
    return make(operation(Term::Update, AggregateType, 0,
                          unknown(AggregateType, Origin::Imprecise), Key,
                          Value));
  // Dropping the part's old value keeps a loop's stores from piling up.
  llvm::SmallVector<const Term *> Later;
  for (const Term *T = Aggregate; T->Kind == Term::Update; T = T->Ops[0]) {
    if (T->Ops[1] != Key) {
      Later.push_back(T);
      continue;
    }
    Aggregate = T->Ops[0];
    for (const Term *Kept : llvm::reverse(Later))
      Aggregate = make(operation(Term::Update, AggregateType, 0, Aggregate,
                                 Kept->Ops[1], Kept->Ops[2]));
    break;
  }
  return make(operation(Term::Update, AggregateType, 0, Aggregate, Key, Value));
}

const Term *TermBuilder::projectUncached(const Term *Aggregate, const Term *Key,
                                         TermType Type, const Expr *Source) {
  switch (Aggregate->Kind) {
  case Term::Constant:
    return constant(0, Type);
  case Term::Unknown: {
    // Memory is an input where a caller's pointer leads to it, not a global.
    Origin From = Aggregate->origin();
    if (From == Origin::Input && Key->Type == PointerType &&
        !(Key->Kind == Term::Unknown && Key->origin() == Origin::Input))
      From = Origin::Opaque;
    const Term *Part = unknown(Type, From, Source, pair(Aggregate, Key));
    const Term *Presumed = Aggregate->presumption();
    return Presumed ? presuming(Part, project(Presumed, Key, Type, Source))
                    : Part;
  }
  case Term::Key:
    return unknown(Type, Origin::Opaque, Source, Key);
  case Term::Select:
    return select(Aggregate->Ops[0],
                  project(Aggregate->Ops[1], Key, Type, Source),
                  project(Aggregate->Ops[2], Key, Type, Source));
  case Term::Update: {
    const Term *Value = readAs(Aggregate->Ops[2], Type, Source);
    if (Aggregate->Ops[1] == Key)
      return Value;
    return select(binary(BO_EQ, Key, Aggregate->Ops[1]), Value,
                  project(Aggregate->Ops[0], Key, Type, Source));
  }
  default:
    return unknown(Type, Origin::Imprecise);
  }
}

const Term *TermBuilder::readAs(const Term *Value, TermType Type,
                                const Expr *Source) {
  if (Value->Type == Type)
    return Value;
  if (Value->Kind == Term::Select && Value->Type == AggregateType &&
      Value->Depth < 8)
    return select(Value->Ops[0], readAs(Value->Ops[1], Type, Source),
                  readAs(Value->Ops[2], Type, Source));
  return Value->Type == AggregateType && Value->Kind == Term::Unknown &&
                 Value->origin() != Origin::Uninitialized
             ? project(Value, key(nullptr), Type, Source)
             : unknown(Type, Origin::Imprecise);
}

const Term *TermBuilder::opaqueFunctionOf(const Term *Value) {
  return project(key(nullptr), Value->Canonical, Value->Type);
}

const Term *TermBuilder::project(const Term *Aggregate, const Term *Key,
                                 TermType Type, const Expr *Source) {
  while (Aggregate->Kind == Term::Update && areDistinct(Aggregate->Ops[1], Key))
    Aggregate = Aggregate->Ops[0];
  if (Aggregate->Type != AggregateType)
    return unknown(Type, Origin::Imprecise);
  if (Aggregate->Kind == Term::Update && Aggregate->Ops[1] == Key &&
      Aggregate->Ops[2]->Type == Type)
    return Aggregate->Ops[2];
  std::tuple<const Term *, const Term *, unsigned> Id{
      Aggregate, Key, Type.Kind << 8 | Type.Bits};
  if (const Term *Known = Projections.lookup(Id))
    return Known;
  const Term *Result = projectUncached(Aggregate, Key, Type, Source);
  Projections[Id] = Result;
  return Result;
}
