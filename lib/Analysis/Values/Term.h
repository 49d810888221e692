//===- Term.h - Symbolic values -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A term describes a value as a function of unknowns. Each term has a written
// form, which remembers variables and operations for notes, and a canonical
// form, which is folded and unique, and on which all reasoning is done.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERM_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERM_H

#include "Values/Arithmetic.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/raw_ostream.h"

namespace clang {
class Expr;
class FunctionDecl;
class NamedDecl;
} // namespace clang

namespace launchcheck {

struct InputInfo;

/// Why a value is unknown, which decides what a finding may assume of it.
enum class Origin : uint8_t {
  /// Whoever calls or runs the code can choose it.
  Input,
  /// The result of a CUDA call, which can be assumed to succeed.
  Status,
  /// Code that we cannot see decides it.
  Opaque,
  /// A property of the device, within known bounds.
  Device,
  /// The analysis lost track of it, so it may be narrower than it looks.
  Imprecise,
  /// The same, and the standard library or the machine had a part in it. A
  /// fatal check of it can be assumed to pass.
  Computed,
  Uninitialized
};

/// Immutable, and made only by a TermBuilder. Each kind has a class below.
class Term {
public:
  enum KindType : uint8_t {
    Constant,
    Unknown,
    Binary,
    Cast,
    Math,
    Select,
    Named,
    Object,
    Function,
    Member,
    Key,
    Update,
    Pair
  };

  KindType kind() const { return Kind; }
  TermType type() const { return Type; }
  const Term *canonical() const { return Canonical; }
  /// Whether the value may hold the address of an object or a function.
  bool hasAddress() const { return HasAddress; }
  unsigned depth() const { return Depth; }
  /// The terms that it is made of. A presumption is not among them.
  llvm::ArrayRef<const Term *> operands() const {
    return llvm::ArrayRef(Ops).take_while([](const Term *T) { return T; });
  }

  /// The value, if the canonical form is a constant.
  std::optional<uint64_t> constant() const;
  /// Whether it is an unknown of that origin.
  bool is(Origin From) const;
  /// Whether it is an unknown for which no finding may choose a value.
  bool isLost() const;

  void print(llvm::raw_ostream &OS) const;
  LLVM_DUMP_METHOD void dump() const;

protected:
  Term(KindType Kind, TermType Type, const Term *A = nullptr,
       const Term *B = nullptr, const Term *C = nullptr)
      : Ops{A, B, C}, Kind(Kind), Type(Type) {}

  const Term *Ops[3];

private:
  friend class TermBuilder;
  const Term *Canonical = nullptr;
  KindType Kind;
  TermType Type;
  bool HasAddress = false;
  uint16_t Depth = 0;
};

inline llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Term &T) {
  T.print(OS);
  return OS;
}

template <Term::KindType K> class TermOfKind : public Term {
public:
  static bool classof(const Term *T) { return T->kind() == K; }

protected:
  template <typename... Operands>
  explicit TermOfKind(TermType Type, Operands... Each)
      : Term(K, Type, Each...) {}
};

/// A value that holds only in the run that a finding is made for. It is no
/// Term, so no proof can take it for one. ForFindings.h opens it.
class Presumed {
public:
  explicit Presumed(const Term *Value) : Value(Value) {}

  /// A value that is wrong only in a program that defeats the language. Others
  /// may decide a condition, and this may also give a size.
  static Presumed strongly(const Term *Value, bool IsStrong = true) {
    Presumed Result(Value);
    Result.IsStrong = IsStrong;
    return Result;
  }

private:
  friend class ForFindings;
  const Term *Value;
  bool IsStrong = false;
};

/// An aggregate constant is all zeros.
class ConstantTerm : public TermOfKind<Term::Constant> {
public:
  uint64_t bits() const { return Bits; }

private:
  friend class TermBuilder;
  ConstantTerm(TermType Type, uint64_t Bits) : TermOfKind(Type), Bits(Bits) {}
  uint64_t Bits;
};

/// To a proof it is any value of its type.
class UnknownTerm : public TermOfKind<Term::Unknown> {
public:
  Origin origin() const { return From; }
  /// Each of these may be null.
  /// \{
  const clang::Expr *source() const { return Source; }
  /// What it was computed from, in a way that is not known.
  const Term *arguments() const { return Ops[0]; }
  /// The parameter that it is, the global whose address it is, or the property
  /// of the device.
  const clang::NamedDecl *variable() const { return Variable; }
  /// What its own file says of it, if it came from a summary.
  const InputInfo *imported() const { return Imported; }
  /// \}
  bool hasPresumption() const { return Presumption; }

private:
  friend class TermBuilder;
  friend class ForFindings;
  UnknownTerm(TermType Type, Origin From, const clang::Expr *Source,
              const Term *Arguments, const clang::NamedDecl *Variable)
      : TermOfKind(Type, Arguments), From(From), Source(Source),
        Variable(Variable) {}
  Origin From;
  bool IsStrong = false;
  const clang::Expr *Source;
  const clang::NamedDecl *Variable;
  const Term *Presumption = nullptr;
  const InputInfo *Imported = nullptr;
};

/// The operands have one type, but for a shift's.
class BinaryTerm : public TermOfKind<Term::Binary> {
public:
  clang::BinaryOperatorKind opcode() const { return Op; }
  const Term *left() const { return Ops[0]; }
  const Term *right() const { return Ops[1]; }

private:
  friend class TermBuilder;
  BinaryTerm(clang::BinaryOperatorKind Op, const Term *A, const Term *B)
      : TermOfKind(isComparison(Op) ? BoolType : A->type(), A, B), Op(Op) {}
  clang::BinaryOperatorKind Op;
};

/// From one kind of number to another, which is not BoolType.
class CastTerm : public TermOfKind<Term::Cast> {
public:
  const Term *operand() const { return Ops[0]; }
  /// Whether the source asked for it. A canonical form does not say.
  bool isExplicit() const { return IsExplicit; }
  /// Whether it cuts a 64-bit integer to 32 bits.
  bool isNarrowing() const {
    return type().isInteger() && type().Bits == 32 &&
           operand()->type().isInteger() && operand()->type().Bits == 64;
  }

private:
  friend class TermBuilder;
  CastTerm(const Term *Value, TermType To, bool IsExplicit)
      : TermOfKind(To, Value), IsExplicit(IsExplicit) {}
  bool IsExplicit;
};

/// A function of one number, with a result of the same type.
class MathTerm : public TermOfKind<Term::Math> {
public:
  const Term *operand() const { return Ops[0]; }
  MathFunction function() const { return Applied; }

private:
  friend class TermBuilder;
  MathTerm(MathFunction Applied, const Term *Value)
      : TermOfKind(Value->type(), Value), Applied(Applied) {}

  MathFunction Applied;
};

/// The value after a branch.
class SelectTerm : public TermOfKind<Term::Select> {
public:
  const Term *condition() const { return Ops[0]; }
  const Term *arm(bool Truth) const { return Ops[Truth ? 1 : 2]; }

private:
  friend class TermBuilder;
  SelectTerm(const Term *Condition, const Term *A, const Term *B)
      : TermOfKind(A->type(), Condition, A, B) {
    assert(Condition->type() == BoolType && A->type() == B->type());
  }
};

/// A value as it was given to a variable. It is never a canonical form.
class NamedTerm : public TermOfKind<Term::Named> {
public:
  const Term *value() const { return Ops[0]; }
  /// Or the library function that returned the value, or the dim3 type that it
  /// is an axis of.
  const clang::NamedDecl *variable() const { return Variable; }
  const clang::Expr *source() const { return Source; }

private:
  friend class TermBuilder;
  NamedTerm(const Term *Value, const clang::NamedDecl *Variable,
            const clang::Expr *Source)
      : TermOfKind(Value->type(), Value), Variable(Variable), Source(Source) {
    assert(Variable && Source);
  }
  const clang::NamedDecl *Variable;
  const clang::Expr *Source;
};

/// The address of an object that the run made.
class ObjectTerm : public TermOfKind<Term::Object> {
public:
  /// How many were made before it.
  uint64_t age() const { return Age; }

private:
  friend class TermBuilder;
  explicit ObjectTerm(uint64_t Age) : TermOfKind(AddressType), Age(Age) {}
  uint64_t Age;
};

/// The address of a function.
class FunctionTerm : public TermOfKind<Term::Function> {
public:
  const clang::FunctionDecl *decl() const { return Decl; }

private:
  friend class TermBuilder;
  explicit FunctionTerm(const clang::FunctionDecl *Decl)
      : TermOfKind(AddressType), Decl(Decl) {}
  const clang::FunctionDecl *Decl;
};

/// Names a field or a base class. With no declaration it names the whole.
class KeyTerm : public TermOfKind<Term::Key> {
public:
  const clang::NamedDecl *decl() const { return Decl; }
  bool isInUnion() const { return InUnion; }

private:
  friend class TermBuilder;
  KeyTerm(const clang::NamedDecl *Decl, bool InUnion)
      : TermOfKind(AggregateType), Decl(Decl), InUnion(InUnion) {}
  const clang::NamedDecl *Decl;
  bool InUnion;
};

/// The address of a part of what another address points to.
class MemberTerm : public TermOfKind<Term::Member> {
public:
  const Term *base() const { return Ops[0]; }
  /// A KeyTerm, or the index of an element.
  const Term *key() const { return Ops[1]; }
  bool isElement() const { return key()->type() == IndexType; }

private:
  friend class TermBuilder;
  MemberTerm(const Term *Base, const Term *Part)
      : TermOfKind(AddressType, Base, Part) {
    assert(llvm::isa<KeyTerm>(Part) || isElement());
  }
};

/// An aggregate with one part replaced.
class UpdateTerm : public TermOfKind<Term::Update> {
public:
  const Term *base() const { return Ops[0]; }
  /// A KeyTerm, an index, or an address within outside memory.
  const Term *key() const { return Ops[1]; }
  const Term *value() const { return Ops[2]; }

private:
  friend class TermBuilder;
  UpdateTerm(const Term *Base, const Term *Part, const Term *Value)
      : TermOfKind(AggregateType, Base, Part, Value) {}
};

/// Links the arguments of an unknown.
class PairTerm : public TermOfKind<Term::Pair> {
public:
  const Term *first() const { return Ops[0]; }
  /// Null at the end of the list.
  const Term *rest() const { return Ops[1]; }

private:
  friend class TermBuilder;
  PairTerm(const Term *First, const Term *Rest)
      : TermOfKind(AggregateType, First, Rest) {}
};

inline std::optional<uint64_t> Term::constant() const {
  const auto *Known = llvm::dyn_cast<ConstantTerm>(Canonical);
  return Known ? std::optional(Known->bits()) : std::nullopt;
}

inline bool Term::is(Origin From) const {
  const auto *U = llvm::dyn_cast<UnknownTerm>(this);
  return U && U->origin() == From;
}

inline bool Term::isLost() const {
  const auto *U = llvm::dyn_cast<UnknownTerm>(this);
  return U && !U->hasPresumption() && U->origin() >= Origin::Imprecise;
}

/// \p T as the address of an array's element, or null.
inline const MemberTerm *asElement(const Term *T) {
  const auto *Part = llvm::dyn_cast<MemberTerm>(T);
  return Part && Part->isElement() ? Part : nullptr;
}

inline bool isUnionKey(const Term *T) {
  return llvm::isa<KeyTerm>(T) && llvm::cast<KeyTerm>(T)->isInUnion();
}

/// Whether nested selects choose between more than a few dozen values, so that
/// to follow each of them could take exponential time.
bool hasManyArms(const Term *T);

/// What \p Pointer was before a cast made it unknown, or null.
const Term *beforeCast(const Term *Pointer);

/// Null unless TermBuilder::takenToPass made \p T. The result has the condition
/// as its arguments, and the guess as its source.
const UnknownTerm *asUnverifiedCheck(const Term *T);

/// The result of a BinaryTerm, CastTerm or MathTerm, or the value of a
/// NamedTerm, given those of its operands. Nothing for any other term.
std::optional<uint64_t> applyOperation(
    const Term *T,
    llvm::function_ref<std::optional<uint64_t>(const Term *)> ValueOf);

/// Calls \p Visit once on each term below \p Roots, and descends where it
/// returns true.
void walkTerms(llvm::ArrayRef<const Term *> Roots,
               llvm::function_ref<bool(const Term *)> Visit);

/// Calls \p Visit with each object and function whose address \p Value holds.
void forEachAddress(const Term *Value,
                    llvm::function_ref<void(const Term *)> Visit);

using Unknowns = llvm::SmallVector<const UnknownTerm *>;

/// The unknowns that the values of \p Roots depend on, statuses aside.
Unknowns unknownsOf(llvm::ArrayRef<const Term *> Roots);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERM_H
