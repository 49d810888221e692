//===- Widen.cpp - Fixes for 32 bits that are too few ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sums, differences and products have the same low bits in any width. So a
// wider value means the same wherever it is cut to 32 bits again, and what was
// meant wherever it is an address. Any other use is cast back, or has to be one
// of the few that are known to keep their value.
//
//===----------------------------------------------------------------------===//

#include "Fixes/Fixers.h"
#include "Fixes/ShapeReads.h"
#include "Fixes/Wrapping.h"
#include "Source/Accesses.h"
#include "Source/KnownFunctions.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// What the wide value is, which says what its uses need.
enum class Role {
  Offset,
  /// No use may cut it.
  Count,
  /// It still fits its old type wherever it is used.
  BoundedIndex
};

/// The arithmetic around a value, up to its user.
struct Chain {
  const Expr *Top;
  const Stmt *User;
  SmallVector<const Expr *, 4> Operands{};
  bool IsUnsigned = false;
  /// A step may wrap round on purpose, as in a hash.
  bool MayWrap = false;
};

class Widener {
public:
  Widener(FixBuilder &Fix, Role Kind) : Fix(Fix), Kind(Kind) {}

  void widenAt(const Expr *E) {
    const auto *Step = dyn_cast<UnaryOperator>(E);
    if (const Expr *Target = Step ? Step->getSubExpr() : writtenBy(E)) {
      widen(asLocal(Target));
      return;
    }
    if (!staysWide(E, /*IsReduced=*/false))
      refuseUse(E);
    Roots.push_back(E);
    Operands.push_back(E);
  }

  void widen(const VarDecl *V) {
    if (!V)
      Fix.refuse("the value is not kept in a plain local variable");
    if (Fix.isRefused() || !Wide.insert(V).second)
      return;
    // A wide index may still be computed in 32 bits, which the count outgrows.
    if (V->getInit() && !isa<ParmVarDecl>(V) &&
        (isNarrow(V->getType()) || Kind == Role::Count))
      Operands.push_back(V->getInit());
    if (!isNarrow(V->getType()))
      return;
    retype(V);
    refuseUnseenUses(V);
    for (const DeclRefExpr *Use : Tree.usesOf(V))
      follow(Use);
  }

  /// Casts come last, since a variable that has become wide needs none.
  void finish() {
    for (size_t Next = 0; Next < Operands.size(); ++Next)
      widenSources(Operands[Next]);
    for (const Expr *E : Operands)
      makeExact(E);
    for (const Expr *E : Roots)
      castFirstOperand(E);
  }

  /// Those whose parameters have changed.
  llvm::SmallSetVector<const FunctionDecl *, 1> Kernels;

private:
  bool isNarrow(QualType Type) const { return has32Bits(Type, AST); }

  /// It is signed, so it holds every value of either narrow type.
  std::string wideType(FileID Where) const {
    return Fix.File.says(Where, {"int64_t"}) ||
                   Fix.File.says(Where, {"<", "cstdint"})
               ? "int64_t"
               : "long long";
  }

  void refuseUse(const Stmt *S) {
    Fix.refuse("64 bits could change what line " +
               Twine(Fix.File.SM.getExpansionLineNumber(S->getBeginLoc())) +
               " computes");
  }

  void retype(const VarDecl *V) {
    if (V->getType()->getContainedAutoType()) {
      Roots.push_back(V->getInit());
      return;
    }
    if (const DeclStmt *Declaration = Tree.declarationOf(V);
        Declaration
            ? !Declaration->isSingleDecl()
            : !Kernels.contains(dyn_cast<FunctionDecl>(V->getDeclContext())))
      Fix.refuse(quoted(V) + (Declaration
                                  ? " is declared together with other variables"
                                  : " is a parameter with 32 bits"));
    Span Name = Fix.span(V->getLocation());
    Tokens Type =
        Fix.File.Text
            .in({Name.File, Fix.span(V->getBeginLoc()).Begin, Name.Begin})
            .drop_while([](const RawToken &T) { return T.Text == "const"; });
    if (!Type.empty() && Type.back().Text == "const")
      Type = Type.drop_back();
    if (Type.empty() || llvm::any_of(Type, [](const RawToken &T) {
          return !T.isOneOf({"int", "unsigned", "signed", "uint", "int32_t",
                             "uint32_t", "std", "::"});
        }))
      Fix.refuse("the type of " + quoted(V) + " is the project's to choose");
    else
      Fix.replace({Name.File, Type.front().Offset, Type.back().end()},
                  wideType(Name.File));
    if (const auto *Cut = dyn_cast_or_null<ExplicitCastExpr>(
            V->getInit() ? V->getInit()->IgnoreImpCasts() : nullptr);
        Cut && isNarrow(Cut->getType()) && Kind == Role::Count)
      Fix.replace(Fix.span(Cut),
                  Fix.text(Fix.span(Cut->getSubExprAsWritten())));
  }

  /// Such as those in decltype, or in code that the preprocessor has skipped.
  void refuseUnseenUses(const VarDecl *V) {
    const SourceManager &SM = Fix.File.SM;
    const DeclStmt *Declaration = Tree.declarationOf(V);
    const Stmt *Scope = Declaration
                            ? Tree.parent(Declaration)
                            : cast<Decl>(V->getDeclContext())->getBody();
    llvm::DenseSet<const char *> Seen;
    forEachPart(Scope, [&](const Stmt *S) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(S);
          Name && !Name->isTypeDependent())
        Seen.insert(SM.getCharacterData(Name->getLocation()));
      if (const auto *Group = dyn_cast<DeclStmt>(S))
        for (const Decl *Each : Group->decls())
          Seen.insert(SM.getCharacterData(Each->getLocation()));
    });
    Span Rest = Fix.span(V->getLocation());
    Rest.Begin = Rest.End;
    Rest.End = SM.getFileOffset(SM.getFileLoc(Scope->getEndLoc()));
    for (const RawToken &T : Fix.File.Text.in(Rest))
      if (T.Text == V->getName() && !(&T)[-1].isOneOf({".", "->", "::"}) &&
          !Seen.contains(T.Text.begin()) &&
          (Declaration ||
           T.Offset > SM.getFileOffset(SM.getFileLoc(Scope->getBeginLoc()))))
        Fix.refuse(quoted(V) + " also has a use that cannot be followed");
  }

  Chain climb(const Expr *E) const {
    Chain Found{E, Tree.parent(E)};
    for (;; Found.Top = cast<Expr>(Found.User),
            Found.User = Tree.parent(Found.Top)) {
      const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Found.User);
      const BinaryOperator *Both = asRingOperation(Found.User);
      if (Both && (!Both->isShiftOp() || Both->getLHS() == Found.Top)) {
        Found.Operands.push_back(Both->getLHS() == Found.Top ? Both->getRHS()
                                                             : Both->getLHS());
        bool IsUnsigned = Both->getType()->isUnsignedIntegerType();
        Found.IsUnsigned |= IsUnsigned;
        Found.MayWrap |=
            Both->isShiftOp() || (IsUnsigned && !Both->isAdditiveOp());
      } else if (!isa_and_nonnull<ParenExpr, ExprWithCleanups>(Found.User) &&
                 !(Cast && Cast->getType()->isIntegerType() &&
                   AST.getTypeSize(Cast->getType()) >= 32)) {
        return Found;
      }
    }
  }

  static bool isAddress(const Chain &C) {
    const auto *Both = dyn_cast_or_null<BinaryOperator>(C.User);
    return isa_and_nonnull<ArraySubscriptExpr>(C.User) ||
           (Both && Both->getType()->isPointerType());
  }

  /// The variable that the chain's value is stored in or added to, or null.
  static const VarDecl *targetOf(const Chain &C) {
    if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(C.User))
      for (const Decl *D : Declaration->decls())
        if (const auto *V = dyn_cast<VarDecl>(D); V && V->getInit() == C.Top)
          return V;
    return isStore(C) ? asLocal(writtenBy(C.User)) : nullptr;
  }

  static bool isStore(const Chain &C) {
    const auto *Both = dyn_cast_or_null<BinaryOperator>(C.User);
    return Both && Both->getRHS() == C.Top &&
           llvm::is_contained({BO_Assign, BO_AddAssign, BO_SubAssign},
                              Both->getOpcode());
  }

  bool isOffset(const VarDecl *V) {
    if (auto [It, IsNew] = Offsets.try_emplace(V, false); !IsNew || !V)
      return It->second;
    bool Holds = llvm::any_of(Tree.usesOf(V), [&](const Expr *Use) {
      Chain C = climb(Use);
      return isAddress(C) || isOffset(targetOf(C));
    });
    return Offsets[V] = Holds;
  }

  void follow(const DeclRefExpr *Use) {
    const auto *User = dyn_cast_or_null<Expr>(Tree.parent(Use));
    const auto *Step = dyn_cast_or_null<UnaryOperator>(User);
    if (User &&
        (writtenBy(User) == Use || (Step && Step->isIncrementDecrementOp()))) {
      const auto *Set = dyn_cast<BinaryOperator>(User);
      if (Set && Set->getRHS()->getType()->isIntegerType() &&
          isStore({Set->getRHS(), Set}))
        Operands.push_back(Set->getRHS());
      else if (Set)
        refuseUse(Set);
      const auto *Outer = dyn_cast_or_null<BinaryOperator>(Tree.parent(User));
      if (isa_and_nonnull<Expr>(Tree.parent(User)) &&
          !(Outer && Outer->isCommaOp()) && !staysWide(User, false))
        refuseUse(User);
    } else if (!staysWide(Use, /*IsReduced=*/false)) {
      // Cutting it keeps the old meaning, and with that the old overflow.
      if ((Kind != Role::BoundedIndex && !onlyScrambles(Use)) ||
          llvm::is_contained(Tree.writesOf(asLocal(Use)), Use))
        refuseUse(Use);
      cutBack(Use);
    }
  }

  /// As a hash does, for which only the low bits count.
  bool onlyScrambles(const Expr *Use) const {
    Chain C = climb(Use);
    const auto *Both = dyn_cast_or_null<BinaryOperator>(C.User);
    return Kind == Role::Offset && C.MayWrap && Both &&
           (Both->isShiftOp() || Both->isBitwiseOp() ||
            Both->getOpcode() == BO_Rem);
  }

  void cutBack(const Expr *E) {
    Span Part = Fix.span(E);
    Fix.insertBefore(Part, E->getType()->isSignedIntegerType() ? "int("
                                                               : "unsigned(");
    Fix.insertAfter(Part, ")");
    Cut.insert(E);
  }

  /// Whether a use means the same, or what was meant, with a wide value. \p
  /// IsReduced says that it is a quotient or a remainder, which is taken to
  /// fit.
  bool staysWide(const Expr *Value, bool IsReduced) {
    Chain C = climb(Value);
    const VarDecl *Target = targetOf(C);
    bool IsDeduced = Target && Target->getType()->getContainedAutoType();
    if (isAddress(C) || (Target && !IsReduced && Kind != Role::BoundedIndex &&
                         (isOffset(Target) ||
                          (Kind == Role::Count && !C.IsUnsigned && !C.MayWrap &&
                           Target->getType()->isIntegerType())))) {
      llvm::append_range(Operands, C.Operands);
      if (!isAddress(C))
        widen(Target);
      return true;
    }
    // The low bits are the same.
    const auto *Cast = dyn_cast_or_null<CastExpr>(C.User);
    const auto *Made = dyn_cast_or_null<CXXConstructExpr>(C.User);
    if (((Target || isStore(C)) && !IsDeduced && isNarrow(C.Top->getType())) ||
        (Made && isDim3(Made->getType()) && !Made->isListInitialization()) ||
        (Cast && !Cast->getType()->isBooleanType() &&
         Cast->getType()->isIntegerType() &&
         AST.getTypeSize(Cast->getType()) <= 32 &&
         !isa<CallExpr>(Tree.parent(Cast))))
      return Kind != Role::Count || IsReduced;
    if (!keepsValue(Value, C) || IsDeduced)
      return false;
    if (const auto *Call = dyn_cast_or_null<CallExpr>(C.User))
      return pass(C, Call, IsReduced);
    const auto *Both = dyn_cast_or_null<BinaryOperator>(C.User);
    if (Both && !isStore(C))
      return combine(C, Both, IsReduced);
    return Target || isStore(C) ||
           (Cast && Cast->getType()->isArithmeticType() && Cast->isPRValue() &&
            !isa<CallExpr>(Tree.parent(Cast)));
  }

  /// Whether the chain's value is the same wherever it did not overflow.
  bool keepsValue(const Expr *Value, const Chain &C) {
    if (C.MayWrap)
      return false;
    QualType Result = C.Top->getType();
    if (!C.IsUnsigned &&
        !(Result->isUnsignedIntegerType() && isNarrow(Result)) &&
        !Value->getType()->isUnsignedIntegerType())
      return true;
    return !Wraps.mayBeNegative(C.Top) &&
           llvm::all_of(C.Operands, [&](const Expr *Added) {
             return constantOf(Added, AST) || !C.IsUnsigned ||
                    indexReadBy(Tree.derive(Added, 0).Value);
           });
  }

  bool combine(const Chain &C, const BinaryOperator *Both, bool IsReduced) {
    const Expr *Other =
        Both->getLHS() == C.Top ? Both->getRHS() : Both->getLHS();
    // A negative count or divisor is a fault of its own, but -1 may be a mark.
    BinaryOperatorKind Relation =
        Both->isRelationalOp() && Both->getRHS() == C.Top
            ? BinaryOperator::reverseComparisonOp(Both->getOpcode())
            : Both->getOpcode();
    bool IsCount =
        (!Both->isComparisonOp() || Relation == BO_LT || Relation == BO_GE) &&
        !constantOf(Other, AST) &&
        isa<DeclRefExpr, MemberExpr>(stripped(Other));
    if (!IsCount && isWrapped(Other))
      return false;
    if (Both->isComparisonOp()) {
      if (Kind == Role::Count && !IsReduced) {
        if (Tree.declarationOf(asLocal(Other)))
          widen(asLocal(Other));
        else
          Operands.push_back(Other);
      }
      // A bound that overflowed would keep the offset from its last values.
      if (const BinaryOperator *Bound =
              asRingOperation(Other->IgnoreParenImpCasts());
          Kind == Role::Offset && !IsReduced && Bound &&
          Bound->getType()->isSignedIntegerType() && Wraps.mayOverflow(Bound))
        Operands.push_back(Bound);
      return true;
    }
    if (Both->getLHS() != C.Top ||
        !llvm::is_contained({BO_Div, BO_Rem, BO_Shr, BO_And},
                            Both->getOpcode()))
      return false;
    if (!staysWide(Both, /*IsReduced=*/true) && isNarrow(Both->getType()))
      cutBack(Both);
    return true;
  }

  bool pass(const Chain &C, const CallExpr *Call, bool IsReduced) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const auto *Name =
        dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    size_t Position = llvm::find(Call->arguments(), C.Top) - Call->arg_begin();
    // Another type could choose another function.
    if (!Callee || !Name || Name->hadMultipleCandidates() ||
        isa<CXXMethodDecl>(Callee) ||
        Position >= patternOf(Callee)->getNumParams() ||
        !patternOf(Callee)->getParamDecl(Position)->getType()->isIntegerType())
      return false;
    if (IsReduced || Kind == Role::BoundedIndex || !isNarrow(C.Top->getType()))
      return true;
    const FunctionDecl *Kernel = Callee->getDefinition();
    if (Kind != Role::Count || !isa<CUDAKernelCallExpr>(Call) || !Kernel ||
        llvm::range_size(patternOf(Kernel)->redecls()) > 1)
      return Fix.refuse(quoted(Callee) + " takes the value in 32 bits");
    Fix.File.Tree.add(Kernel);
    Kernels.insert(Kernel);
    widen(Kernel->getParamDecl(Position));
    return true;
  }

  /// An operand may have overflowed or wrapped before it was stored.
  void widenSources(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    if (const BinaryOperator *Both = asRingOperation(E)) {
      widenSources(Both->getLHS());
      widenSources(Both->getRHS());
    } else if (isa<DeclRefExpr>(E) && Tree.declarationOf(asLocal(E)) &&
               !constantOf(E, AST) &&
               ((Kind != Role::BoundedIndex && Wraps.mayOverflow(E)) ||
                isWrapped(E))) {
      widen(asLocal(E));
    }
  }

  bool isWrapped(const Expr *E) {
    return isNarrow(E->getType()) && E->getType()->isUnsignedIntegerType() &&
           Wraps.mayBeNegative(E);
  }

  bool isWide(const Expr *E) const {
    E = E->IgnoreParenImpCasts();
    if (!isNarrow(E->getType()))
      return AST.getTypeSize(E->getType()) == 64;
    if (Cut.contains(E))
      return false;
    const auto *Both = dyn_cast<BinaryOperator>(E);
    return Cast.contains(E) ||
           (Both ? isWide(Both->getLHS()) ||
                       (!Both->isShiftOp() && isWide(Both->getRHS()))
                 : isa<DeclRefExpr>(E) && Wide.contains(asLocal(E)));
  }

  /// Makes an operand of wide arithmetic the number that it stands for.
  void makeExact(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    if (constantOf(E, AST).value_or(INT64_MAX) <= INT32_MAX)
      return;
    const BinaryOperator *Both = asRingOperation(E);
    if (!Both) {
      if (isWrapped(E) && !isWide(E))
        Fix.refuse("an unsigned operand may stand for a negative number");
      if (Kind == Role::Count && isa<CallExpr, CastExpr>(E) &&
          Wraps.mayOverflow(E))
        Fix.refuse("a function or a cast keeps an index to 32 bits");
    } else if (!Both->isAdditiveOp()) {
      castFirstOperand(E);
    } else {
      makeExact(Both->getLHS());
      makeExact(Both->getRHS());
      if (isWrapped(E) && !isWide(E))
        castFirstOperand(E);
    }
  }

  void castFirstOperand(const Expr *E) {
    const Expr *Inner = E->IgnoreParenImpCasts();
    const BinaryOperator *Both = asRingOperation(Inner);
    if (Both && Fix.find(Both->getLHS()->getSourceRange())) {
      makeExact(Both->getRHS());
      if (!Both->isShiftOp() && isWide(Both->getRHS()))
        makeExact(Both->getLHS());
      else
        castFirstOperand(Both->getLHS());
      return;
    }
    if (Both && !constantOf(Both, AST) && !isWide(E))
      Fix.refuse("a macro has a part of the arithmetic");
    if (!Both)
      makeExact(E);
    if (isWide(E))
      return;
    Cast.insert(Inner);
    Span Operand = Fix.span(E);
    bool HasParentheses = isa<ParenExpr>(E->IgnoreImpCasts()) &&
                          Fix.text(Operand).starts_with("(");
    Fix.insertBefore(Operand, concat("static_cast<", wideType(Operand.File),
                                     HasParentheses ? ">" : ">("));
    if (!HasParentheses)
      Fix.insertAfter(Operand, ")");
  }

  FixBuilder &Fix;
  const Syntax &Tree = Fix.File.Tree;
  const ASTContext &AST = Fix.File.AST;
  Role Kind;
  Wrapping Wraps{Tree, AST, /*CountFits=*/Kind != Role::Count};
  llvm::SmallPtrSet<const VarDecl *, 8> Wide;
  llvm::DenseMap<const VarDecl *, bool> Offsets;
  /// What has been cast to the wide type, and back.
  llvm::SmallPtrSet<const Expr *, 8> Cast, Cut;
  /// What has to be exact, and what has to be wide.
  SmallVector<const Expr *> Operands, Roots;
};
} // namespace

void launchcheck::widenIndex(FixBuilder &Fix, const VarDecl *Index,
                             const Expr *Count) {
  Widener All(Fix, has32Bits(Count->IgnoreImpCasts()->getType(), Fix.File.AST)
                       ? Role::BoundedIndex
                       : Role::Offset);
  All.widen(Index);
  All.finish();
}

std::string launchcheck::widenOffset(FixBuilder &Fix, const Expr *Offset) {
  Widener All(Fix, Role::Offset);
  All.widenAt(Offset);
  All.finish();
  return "the offset has 64 bits";
}

/// Whether it takes a count of 64 bits. A quotient of one may well fit.
static bool cutsCount(const VarDecl *V, const Syntax &Tree) {
  const ASTContext &AST = V->getASTContext();
  const Expr *Value = Tree.definitionOf(V);
  if (!Value || !has32Bits(V->getType(), AST))
    return false;
  Value = stripped(Value);
  return Value->getType()->isIntegerType() &&
         AST.getTypeSize(Value->getType()) == 64 && !constantOf(Value, AST) &&
         (!isa<BinaryOperator>(Value) || asRingOperation(Value));
}

std::string launchcheck::widenSize(FixBuilder &Fix, const WrittenLaunch &Launch,
                                   const Defect &D) {
  const Syntax &Tree = Fix.File.Tree;
  Widener All(Fix, Role::Count);
  for (const LaunchSite *Site : Launch.Sites) {
    auto Sources = Tree.sourcesOf(Site->operand(D.Part, D.Axis));
    Sources.remove_if([&](const VarDecl *V) { return !cutsCount(V, Tree); });
    if (Sources.empty())
      Fix.refuse("no variable of this function cuts the count");
    for (const VarDecl *V : Sources)
      All.widen(V);
  }
  All.finish();
  KernelGroup Group{{&Launch}, All.Kernels};
  if (llvm::any_of(All.Kernels, [&](const FunctionDecl *Each) {
        return patternOf(Each) != Group.pattern();
      }))
    Fix.refuse("several kernels take the count in 32 bits");
  // Another launch may count on the conversion of its argument.
  if (!All.Kernels.empty())
    checkOtherUses(Fix, Group, /*AllowsLaunches=*/false);
  return "the count has 64 bits";
}
