//===- Widen.cpp - Fixes for 32 bits that are too few ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sums, differences and products have the same low bits in any width. So a
// wider value means the same wherever it is cut to 32 bits again or used as an
// address. Every other use has to be looked at.
//
//===----------------------------------------------------------------------===//

#include "Fixes/Fixers.h"
#include "Fixes/ShapeReads.h"
#include "Source/Accesses.h"
#include "Source/KnownFunctions.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

static bool isRingOperation(const BinaryOperator *Both) {
  return Both && Both->getType()->isIntegerType() &&
         Both->getLHS()->getType()->isIntegerType() &&
         (Both->isAdditiveOp() || Both->getOpcode() == BO_Mul ||
          Both->getOpcode() == BO_Shl);
}

namespace {
class Widener {
public:
  /// With \p WidensAll, the value is a count, and none of its uses may cut it.
  explicit Widener(FixBuilder &Fix, bool WidensAll = false)
      : Fix(Fix), WidensAll(WidensAll) {}

  void widenAt(const Expr *E) {
    const auto *Step = dyn_cast<UnaryOperator>(E);
    if (const Expr *Target = Step ? Step->getSubExpr() : writtenBy(E)) {
      widen(asLocal(Target));
    } else {
      follow(E, /*IsVariable=*/false);
      makeWide(E);
      Values.push_back(E);
    }
  }

  void widen(const VarDecl *V) {
    if (!V)
      Fix.refuse("the value is not kept in a plain local variable");
    if (!V || !isNarrow(V->getType()) || !Wide.insert(V))
      return;
    retype(V);
    for (const DeclRefExpr *Use : Tree.usesOf(V))
      follow(Use, /*IsVariable=*/true);
    if (V->getInit() && !isa<ParmVarDecl>(V))
      Values.push_back(V->getInit());
  }

  /// Casts come last, since a variable that has become wide needs none.
  void finish() {
    for (size_t Next = 0; Next < Values.size(); ++Next)
      widenSources(Values[Next]);
    for (const Expr *E : Values)
      widenWithin(E);
    for (const Expr *E : Roots)
      castFirstOperand(E);
  }

private:
  bool isNarrow(QualType Type) const {
    return Type->isIntegerType() && !Type->isEnumeralType() &&
           AST.getTypeSize(Type) == 32;
  }

  void makeWide(const Expr *E) { Roots.push_back(E); }

  /// An operand may have overflowed before it was stored. A thread's own index
  /// is taken to fit, as the count that it runs to does.
  bool mayOverflow(const Expr *E) const {
    const auto *Both = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
    if (const Expr *Value = Tree.definitionOf(asLocal(E)))
      return mayOverflow(Value);
    if (!isRingOperation(Both) || !isNarrow(Both->getType()) ||
        constantOf(Both, AST))
      return false;
    auto IsTile = [&](const Expr *Factor) {
      constexpr int64_t WidestBlock = 1024;
      return indexReadBy(stripped(Factor)) ||
             constantOf(Factor, AST).value_or(INT64_MAX) <= WidestBlock;
    };
    return Both->isAdditiveOp()
               ? mayOverflow(Both->getLHS()) || mayOverflow(Both->getRHS())
               : !IsTile(Both->getLHS()) || !IsTile(Both->getRHS());
  }

  void widenSources(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    const VarDecl *V = isa<DeclRefExpr>(E) ? asLocal(E) : nullptr;
    if (const auto *Both = dyn_cast<BinaryOperator>(E); isRingOperation(Both)) {
      widenSources(Both->getLHS());
      widenSources(Both->getRHS());
    } else if (Tree.declarationOf(V) &&
               ((V->getInit() && mayOverflow(V->getInit())) ||
                llvm::any_of(Tree.writesOf(V), [&](const Expr *Write) {
                  const auto *Set =
                      dyn_cast<BinaryOperator>(Tree.parent(Write));
                  return Set && (Set->getOpcode() == BO_MulAssign ||
                                 mayOverflow(Set->getRHS()));
                }))) {
      widen(V);
    }
  }

  std::string wideType(bool IsSigned, FileID Where) const {
    return !IsSigned                           ? "size_t"
           : Fix.File.says(Where, {"int64_t"}) ? "int64_t"
                                               : "long long";
  }

  void retype(const VarDecl *V) {
    if (V->getType()->getContainedAutoType()) {
      makeWide(V->getInit());
      return;
    }
    const DeclStmt *Declaration = Tree.declarationOf(V);
    if (!isa<ParmVarDecl>(V) &&
        (!Declaration || !Declaration->isSingleDecl())) {
      Fix.refuse(quoted(V) + " is declared together with other variables");
      return;
    }
    if (isa<ParmVarDecl>(V) && !Parameters.contains(V))
      Fix.refuse(quoted(V) + " is a parameter with 32 bits");
    Span Name = Fix.span(V->getLocation()),
         Before{Name.File, Fix.span(V->getBeginLoc()).Begin, Name.Begin};
    Tokens Type = Fix.File.Text.in(Before).drop_while(
        [](const RawToken &T) { return T.isOneOf({"const", "register"}); });
    if (!Type.empty() && Type.back().Text == "const")
      Type = Type.drop_back();
    if (Type.empty() || llvm::any_of(Type, [](const RawToken &T) {
          return !T.isOneOf({"int", "unsigned", "signed", "uint", "int32_t",
                             "uint32_t", "std", "::"});
        }))
      Fix.refuse("the type of " + quoted(V) + " is the project's to choose");
    else
      Fix.replace({Name.File, Type.front().Offset, Type.back().end()},
                  wideType(V->getType()->isSignedIntegerType(), Name.File));
  }

  /// Whether an unsigned value may stand for a negative one. With \p IsDirect,
  /// a signed operand counts as a way to that.
  bool mayWrap(const Expr *E, bool IsDirect) const {
    E = E->IgnoreParenImpCasts();
    if (std::optional<int64_t> Value = constantOf(E, AST))
      return *Value < 0 || *Value > INT32_MAX;
    if (const Expr *Value = Tree.definitionOf(asLocal(E)))
      return mayWrap(Value, IsDirect && E->getType()->isSignedIntegerType());
    if (const auto *Both = dyn_cast<BinaryOperator>(E))
      return Both->getOpcode() == BO_Sub || mayWrap(Both->getLHS(), IsDirect) ||
             mayWrap(Both->getRHS(), IsDirect);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return mayWrap(Choice->getTrueExpr(), IsDirect) ||
             mayWrap(Choice->getFalseExpr(), IsDirect);
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
      return mayWrap(Cast->getSubExpr(), IsDirect);
    if (const VarDecl *V = asLocal(E))
      for (const DeclRefExpr *Write : Tree.writesOf(V))
        if (hasPart(Tree.parent(Write), [](const Stmt *S) {
              const auto *Both = dyn_cast<BinaryOperator>(S);
              const auto *Unary = dyn_cast<UnaryOperator>(S);
              return Both ? Both->getOpcode() == BO_Sub ||
                                Both->getOpcode() == BO_SubAssign
                          : Unary && Unary->isDecrementOp();
            }))
          return true;
    if (const VarDecl *V = asLocal(E);
        V && Tree.declarationOf(V) && V->getInit())
      return mayWrap(V->getInit(), IsDirect);
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    return Unary ? Unary->getOpcode() != UO_Deref
                 : IsDirect && E->getType()->isSignedIntegerType();
  }

  bool isWide(const Expr *E) const {
    E = E->IgnoreParenImpCasts();
    const auto *Both = dyn_cast<BinaryOperator>(E);
    return !isNarrow(E->getType()) ? AST.getTypeSize(E->getType()) == 64
           : Both && Both->getType()->isIntegerType()
               ? isWide(Both->getLHS()) ||
                     (!Both->isShiftOp() && isWide(Both->getRHS()))
               : Cast.contains(E) ||
                     (isa<DeclRefExpr>(E) && Wide.contains(asLocal(E)));
  }

  /// Makes an operand of wide arithmetic exact.
  void widenWithin(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    const auto *Both = dyn_cast<BinaryOperator>(E);
    if (const auto *Cut = dyn_cast<ExplicitCastExpr>(E);
        Cut && WidensAll && isNarrow(E->getType()) &&
        isWide(Cut->getSubExprAsWritten())) {
      Fix.replace(Fix.span(E), Fix.text(Fix.span(Cut->getSubExprAsWritten())));
      return;
    }
    if (std::optional<int64_t> Value = constantOf(E, AST);
        Value && *Value <= INT32_MAX)
      return;
    bool IsUnsigned =
        isNarrow(E->getType()) && E->getType()->isUnsignedIntegerType();
    if (!isRingOperation(Both)) {
      if (IsUnsigned && !isWide(E) && mayWrap(E, /*IsDirect=*/false))
        Fix.refuse("an unsigned operand may stand for a negative number");
    } else if (!Both->isAdditiveOp() ||
               (IsUnsigned && mayWrap(E, /*IsDirect=*/true) &&
                !hasProduct(Both->getLHS()))) {
      castFirstOperand(E);
    } else {
      widenWithin(Both->getLHS());
      widenWithin(Both->getRHS());
    }
  }

  bool hasProduct(const Expr *E) const {
    const auto *Both = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
    return isRingOperation(Both) && !constantOf(E, AST) &&
           (!Both->isAdditiveOp() || hasProduct(Both->getLHS()) ||
            hasProduct(Both->getRHS()));
  }

  void castFirstOperand(const Expr *E) {
    const Expr *Inner = E->IgnoreParenImpCasts();
    if (const auto *Both = dyn_cast<BinaryOperator>(Inner);
        isRingOperation(Both) &&
        Both->getOperatorLoc().isFileID() == E->getBeginLoc().isFileID()) {
      widenWithin(Both->getRHS());
      if (!Both->isShiftOp() && isWide(Both->getRHS()))
        widenWithin(Both->getLHS());
      else
        castFirstOperand(Both->getLHS());
      return;
    }
    if (!isRingOperation(dyn_cast<BinaryOperator>(Inner)))
      widenWithin(E);
    if (isWide(E))
      return;
    Cast.insert(Inner);
    Span Operand = Fix.span(E);
    // A signed type keeps the value of a negative operand.
    bool HasParentheses = isa<ParenExpr>(E->IgnoreImpCasts()) &&
                          Fix.text(Operand).starts_with("(");
    Fix.insertBefore(Operand,
                     concat("static_cast<", wideType(true, Operand.File),
                            HasParentheses ? ">" : ">("));
    if (!HasParentheses)
      Fix.insertAfter(Operand, ")");
  }

  /// Whether the value's size, and not only its low bits, may reach an address.
  bool reachesAddress(const Stmt *S,
                      llvm::SmallPtrSetImpl<const VarDecl *> &Seen) const {
    const Stmt *User = Tree.parent(S);
    auto Through = [&](const VarDecl *V) {
      return V && Seen.insert(V).second &&
             llvm::any_of(Tree.usesOf(V), [&](const Expr *Use) {
               return reachesAddress(Use, Seen);
             });
    };
    if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(User))
      return Through(initializedBy(Declaration, S));
    const auto *Both = dyn_cast_or_null<BinaryOperator>(User);
    if (isa_and_nonnull<ArraySubscriptExpr, CallExpr>(User) ||
        (Both && Both->getType()->isPointerType()))
      return true;
    if (Both && Both->isAssignmentOp())
      return Both->getRHS() == S && Through(asLocal(Both->getLHS()));
    return (isa_and_nonnull<ParenExpr, ImplicitCastExpr, ConditionalOperator>(
                User) ||
            isRingOperation(Both) ||
            (Both && Both->getOpcode() == BO_Div && Both->getLHS() == S)) &&
           reachesAddress(User, Seen);
  }

  bool isOffset(const Stmt *S) const {
    llvm::SmallPtrSet<const VarDecl *, 4> Seen;
    return reachesAddress(S, Seen);
  }

  static const VarDecl *initializedBy(const DeclStmt *Declaration,
                                      const Stmt *Value) {
    for (const Decl *D : Declaration->decls())
      if (const auto *V = dyn_cast<VarDecl>(D); V && V->getInit() == Value)
        return V;
    return nullptr;
  }

  /// How far a value has come from one that is only wider than it was.
  enum Stage {
    Same,
    /// An unsigned result no longer wraps where it did.
    Unwrapped,
    /// A quotient or a remainder, which may well fit.
    Reduced
  };

  void refuseUse(const Stmt *S) {
    Fix.refuse("64 bits could change what line " +
               Twine(Fix.File.SM.getExpansionLineNumber(S->getBeginLoc())) +
               " computes");
  }

  /// Follows a value that has become wide, to where it is used.
  void follow(const Expr *E, bool IsVariable) {
    Stage Reached = Same;
    // A wide unsigned variable is still very large where it was.
    bool KeepsOrder = IsVariable && E->getType()->isUnsignedIntegerType();
    for (const Stmt *User = Tree.parent(E); isa_and_nonnull<Expr>(User);
         E = cast<Expr>(User), User = Tree.parent(E)) {
      const auto *Both = dyn_cast<BinaryOperator>(User);
      const auto *Unary = dyn_cast<UnaryOperator>(User);
      if (isa<ParenExpr, ExprWithCleanups>(User) ||
          (Unary && Unary->isIncrementDecrementOp()) || readBy(User) ||
          (isa<ImplicitCastExpr>(User) &&
           isNarrow(cast<Expr>(User)->getType())))
        continue;
      if (!Both) {
        leave(E, cast<Expr>(User), Reached);
        return;
      }
      const Expr *Other = Both->getLHS() == E ? Both->getRHS() : Both->getLHS();
      bool IsUnsigned = E->getType()->isUnsignedIntegerType();
      if (Both->isAssignmentOp()) {
        if (!llvm::is_contained({BO_Assign, BO_AddAssign, BO_SubAssign},
                                Both->getOpcode()) &&
            (Both->getLHS() != E || IsUnsigned ||
             Other->getType()->isUnsignedIntegerType()))
          refuseUse(Both);
        if (Both->getLHS() == E) {
          Values.push_back(Other);
          continue;
        }
        if (isNarrow(Other->getType()))
          store(E, asLocal(Other), Reached);
        return;
      }
      if (Both->getType()->isPointerType() || Both->isCommaOp() ||
          (Both->isShiftOp() && Both->getRHS() == E))
        return;
      if (isRingOperation(Both)) {
        bool IsAddress = isOffset(Both);
        if (IsAddress || !IsUnsigned || Both->isAdditiveOp())
          Values.push_back(Other);
        if (IsUnsigned && !Both->isAdditiveOp() && !IsAddress)
          Reached = Unwrapped;
        KeepsOrder = false;
        continue;
      }
      if (Reached == Unwrapped ||
          (IsUnsigned && mayWrap(E, /*IsDirect=*/true) &&
           !(KeepsOrder && Both->isRelationalOp())) ||
          (IsUnsigned && mayWrap(Other, /*IsDirect=*/false) &&
           Both->getOpcode() != BO_And))
        refuseUse(Both);
      if (Both->isComparisonOp()) {
        if (WidensAll && Reached != Reduced &&
            Tree.declarationOf(asLocal(Other)))
          widen(asLocal(Other));
        return;
      }
      Reached = Reduced;
    }
    const Stmt *User = Tree.parent(E);
    if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(User))
      store(E, initializedBy(Declaration, E), Reached);
    else if (isa_and_nonnull<ReturnStmt>(User) && Reached != Reduced)
      Fix.refuse("the value is returned in 32 bits");
  }

  /// A variable that stays narrow gets the same bits as before.
  void store(const Expr *Value, const VarDecl *V, Stage Reached) {
    if (V && V->getType()->getContainedAutoType() && Reached == Unwrapped)
      refuseUse(Value);
    if ((V && V->getType()->getContainedAutoType()) ||
        (Reached == Same && (WidensAll || isOffset(Value))))
      widen(V);
  }

  /// \p User is no operator that goes on with the value.
  void leave(const Expr *Value, const Expr *User, Stage Reached) {
    if (isa<ArraySubscriptExpr>(User) ||
        (isa<CastExpr>(User) && User->getType()->isArithmeticType() &&
         User->isPRValue())) {
      if (Reached == Unwrapped && !isNarrow(User->getType()))
        refuseUse(User);
      // An overload was chosen for the narrow type.
      if (isa<ImplicitCastExpr>(User) &&
          isa_and_nonnull<CallExpr>(Tree.parent(User)))
        pass(User, cast<CallExpr>(Tree.parent(User)), Reached);
      return;
    }
    if (const auto *Call = dyn_cast<CallExpr>(User))
      pass(Value, Call, Reached);
    else if (!isa<CXXConstructExpr>(User) || !isDim3(User->getType()) ||
             cast<CXXConstructExpr>(User)->isListInitialization())
      refuseUse(User);
  }

  void pass(const Expr *Value, const CallExpr *Call, Stage Reached) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const auto *Name =
        dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    const auto *Member =
        dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
    size_t Position = llvm::find(Call->arguments(), Value) - Call->arg_begin() -
                      (isa<CXXOperatorCallExpr>(Call) &&
                       isa_and_nonnull<CXXMethodDecl>(Callee));
    if (!Callee || Position >= patternOf(Callee)->getNumParams() ||
        (Name && Name->hadMultipleCandidates()) ||
        (Member && Member->hadMultipleCandidates()) ||
        !patternOf(Callee)
             ->getParamDecl(Position)
             ->getType()
             ->isArithmeticType()) {
      refuseUse(Call);
      return;
    }
    if (Reached == Reduced || !isNarrow(Value->getType()))
      return;
    const FunctionDecl *Kernel = Callee->getDefinition();
    if (!WidensAll || !isa<CUDAKernelCallExpr>(Call) || !Kernel ||
        llvm::range_size(patternOf(Kernel)->redecls()) > 1) {
      Fix.refuse(quoted(Callee) + " takes the value in 32 bits");
      return;
    }
    Fix.File.Tree.add(Kernel);
    Kernels.insert(Kernel);
    Parameters.insert(Kernel->getParamDecl(Position));
    widen(Kernel->getParamDecl(Position));
  }

  FixBuilder &Fix;
  const Syntax &Tree = Fix.File.Tree;
  const ASTContext &AST = Fix.File.AST;
  bool WidensAll;
  llvm::SmallSetVector<const VarDecl *, 8> Wide;
  llvm::SmallPtrSet<const VarDecl *, 2> Parameters;
  llvm::SmallPtrSet<const Expr *, 8> Cast;
  /// Operands that have to be exact, and values that have to be wide.
  SmallVector<const Expr *> Values, Roots;

public:
  /// Those whose parameters have changed.
  llvm::SmallSetVector<const FunctionDecl *, 1> Kernels;
};
} // namespace

void launchcheck::widenVariable(FixBuilder &Fix, const VarDecl *V) {
  Widener All(Fix);
  All.widen(V);
  All.finish();
}

std::string launchcheck::widenOffset(FixBuilder &Fix, const Expr *Offset) {
  Widener All(Fix);
  All.widenAt(Offset);
  All.finish();
  return "the offset has 64 bits";
}

std::string launchcheck::widenSize(FixBuilder &Fix, const WrittenLaunch &Launch,
                                   const Defect &D) {
  const ASTContext &AST = Fix.File.AST;
  Widener All(Fix, /*WidensAll=*/true);
  for (const LaunchSite *Site : Launch.Sites) {
    const Expr *Size = Site->operand(D.Part, D.Axis);
    bool IsFound = false;
    if (Size)
      for (const VarDecl *V : Fix.File.Tree.sourcesOf(Size)) {
        const Expr *Value = Fix.File.Tree.definitionOf(V);
        if (!Value || !V->getType()->isIntegerType() ||
            AST.getTypeSize(V->getType()) != 32)
          continue;
        Value = stripped(Value);
        const auto *Quotient = dyn_cast<BinaryOperator>(Value);
        if (AST.getTypeSize(Value->getType()) == 64 &&
            !constantOf(Value, AST) &&
            (!Quotient || isRingOperation(Quotient))) {
          All.widen(V);
          IsFound = true;
        }
      }
    if (!IsFound)
      Fix.refuse("no variable of this function cuts the count");
  }
  All.finish();
  KernelGroup Group{{&Launch}, All.Kernels};
  if (llvm::any_of(All.Kernels, [&](const FunctionDecl *Each) {
        return patternOf(Each) != Group.pattern();
      }))
    Fix.refuse("several kernels take the count in 32 bits");
  if (!All.Kernels.empty())
    checkOtherUses(Fix, Group, /*AllowsLaunches=*/true);
  return "the count has 64 bits";
}
