//===- Strides.cpp - How a kernel walks along an axis ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Strides.h"
#include "Fixes/Effects.h"
#include "Source/Accesses.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// Indices times a constant.
struct Product {
  IndexSet Indices = 0;
  int64_t Factor = 1;
  /// The constants that make up the factor.
  SmallVector<const Expr *, 1> Written{};
};

/// Reads an expression as a sum of such products, through variables that never
/// change.
class SumReader {
public:
  explicit SumReader(const FixContext &File) : File(File) {}

  /// Empty if it has another form. The product with the highest index is first.
  SmallVector<Product, 2> read(const Expr *E) {
    SmallVector<Product, 2> Sum;
    if (!addTerms(E, Sum))
      return {};
    llvm::sort(Sum, [](const Product &A, const Product &B) {
      return A.Indices > B.Indices;
    });
    return Sum;
  }

  /// How many reads of \p Watched it has met.
  unsigned readsOf(IndexSet Watched) const {
    return llvm::count_if(Met, [&](const Expr *E) {
      std::optional<unsigned> Index = indexReadBy(E);
      return Index && Watched & 1 << *Index;
    });
  }

  /// Whether a variable that it has passed takes one of them elsewhere.
  bool leaks(IndexSet Watched) const {
    return llvm::any_of(Met, [&](const Expr *E) {
      const VarDecl *V = asLocal(E);
      return V &&
             llvm::any_of(
                 SumReader(File).read(E),
                 [&](const Product &P) { return P.Indices & Watched; }) &&
             llvm::any_of(File.Tree.usesOf(V),
                          [&](const Expr *Use) { return !Met.contains(Use); });
    });
  }

private:
  /// Null if a conversion may change the value.
  const Expr *resolve(const Expr *E) {
    while (E && E->getType()->isIntegerType() &&
           File.AST.getTypeSize(E->getType()) >= 32) {
      E = E->IgnoreParens();
      if (const auto *Cast = dyn_cast<CastExpr>(E)) {
        E = Cast->getSubExpr();
      } else if (const Expr *Value = File.Tree.definitionOf(asLocal(E));
                 Value && !constantOf(E, File.AST) && ++Steps < MostSteps) {
        Met.insert(E);
        E = Value;
      } else {
        return E;
      }
    }
    return nullptr;
  }

  bool addTerms(const Expr *E, SmallVectorImpl<Product> &Sum) {
    E = resolve(E);
    if (const auto *Both = dyn_cast_or_null<BinaryOperator>(E);
        Both && Both->getOpcode() == BO_Add && !constantOf(E, File.AST))
      return addTerms(Both->getLHS(), Sum) && addTerms(Both->getRHS(), Sum);
    return multiply(E, Sum.emplace_back());
  }

  bool multiply(const Expr *E, Product &By) {
    if (E = resolve(E); !E)
      return false;
    if (std::optional<int64_t> Value = constantOf(E, File.AST)) {
      By.Written.push_back(E);
      return *Value > 0 && !llvm::MulOverflow(By.Factor, *Value, By.Factor);
    }
    if (std::optional<unsigned> Index = indexReadBy(E)) {
      Met.insert(E);
      return !(std::exchange(By.Indices, By.Indices | 1 << *Index) &
               1 << *Index);
    }
    const auto *Both = dyn_cast<BinaryOperator>(E);
    return Both && Both->getOpcode() == BO_Mul &&
           multiply(Both->getLHS(), By) && multiply(Both->getRHS(), By);
  }

  const FixContext &File;
  llvm::SmallPtrSet<const Expr *, 8> Met;
  /// A variable may be defined by itself.
  static constexpr unsigned MostSteps = 64;
  unsigned Steps = 0;
};
} // namespace

/// Whether it is the block's index, perhaps scaled and with the thread's added.
static bool countsBlocks(ArrayRef<Product> Sum, int Axis) {
  return !Sum.empty() &&
         (Sum[0].Indices & ~(1 << (BlockDim + Axis))) ==
             1U << (BlockIdx + Axis) &&
         (Sum.size() == 1 ||
          (Sum.size() == 2 && Sum[1].Indices == 1U << (ThreadIdx + Axis)));
}

static bool leaves(const Stmt *S, const Syntax &Tree,
                   ArrayRef<const Stmt *> Code) {
  if (!isa<BreakStmt, ReturnStmt, GotoStmt, LabelStmt>(S))
    return false;
  for (const Stmt *Outer = S; !llvm::is_contained(Code, Outer);)
    if (Outer = Tree.parent(Outer);
        isa<LambdaExpr>(Outer) ||
        (isa<BreakStmt>(S) &&
         isa<CXXForRangeStmt, DoStmt, ForStmt, SwitchStmt, WhileStmt>(Outer)))
      return false;
  return true;
}

bool launchcheck::isSelfContained(const Syntax &Tree, const Stmt *Body,
                                  ArrayRef<const Stmt *> Code) {
  auto IsInside = [&](const Stmt *S) {
    return llvm::any_of(
        Code, [&](const Stmt *Each) { return Tree.isWithin(S, Each); });
  };
  // The code around it may hand over a reference, or a closure.
  auto MayCarry = [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!V)
      return Name && isa<BindingDecl>(Name->getDecl()) &&
             !Name->getType().isConstQualified();
    if (!V->hasLocalStorage() || IsInside(Tree.declarationOf(V)) ||
        !llvm::is_contained(Tree.writesOf(V), Name))
      return false;
    const auto *Unary = dyn_cast<UnaryOperator>(Tree.parent(S));
    return IsInside(S) || Name->refersToEnclosingVariableOrCapture() ||
           !(writtenBy(Tree.parent(S)) == S ||
             (Unary && Unary->isIncrementDecrementOp()));
  };
  return !hasPart(Body, MayCarry) && llvm::none_of(Code, [&](const Stmt *Each) {
    return hasPart(Each, [&](const Stmt *S) { return leaves(S, Tree, Code); });
  });
}

/// The step, if the loop is "for (T i = ...; i < n; i += step)".
static const Expr *stepOf(const ForStmt *Loop, const VarDecl *Counter,
                          const FixContext &File) {
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      Loop->getCond() ? stripped(Loop->getCond()) : nullptr);
  const auto *Next = dyn_cast_or_null<CompoundAssignOperator>(Loop->getInc());
  if (!Test || !Next || Test->getOpcode() != BO_LT ||
      Next->getOpcode() != BO_AddAssign || asLocal(Test->getLHS()) != Counter ||
      asLocal(Next->getLHS()) != Counter ||
      !Counter->getType()->isIntegerType() ||
      File.AST.getTypeSize(Counter->getType()) < 32 ||
      File.Tree.writesOf(Counter).size() != 1 ||
      File.Tree.sourcesOf(Test->getRHS()).contains(Counter) ||
      effectsOf(Test, File.Calls.Users).Acts)
    return nullptr;
  return Next->getRHS();
}

bool launchcheck::stridesOver(FixBuilder &Fix, const FunctionDecl *Kernel,
                              int Axis) {
  const FixContext &File = Fix.File;
  IndexSet Watched = gridIndices(Axis);
  ShapeReads Reads = findShapeReads(Fix, Kernel, Watched);
  if (Fix.isRefused() || Reads.Hidden || Reads.Meets ||
      hasDirective(File.Text.in(Reads.Body)))
    return false;
  const Stmt *Body = Kernel->getBody();
  return hasPart(Body, [&](const Stmt *S) {
    const auto *Loop = dyn_cast<ForStmt>(S);
    const auto *Start =
        dyn_cast_or_null<DeclStmt>(Loop ? Loop->getInit() : nullptr);
    const auto *Counter = Start && Start->isSingleDecl()
                              ? dyn_cast<VarDecl>(Start->getSingleDecl())
                              : nullptr;
    const Expr *Step = Counter ? stepOf(Loop, Counter, File) : nullptr;
    if (!Step)
      return false;
    SumReader Reader(File);
    auto First = Reader.read(Counter->getInit()), Stride = Reader.read(Step);
    return countsBlocks(First, Axis) && Stride.size() == 1 &&
           Stride[0].Factor == First[0].Factor &&
           (Stride[0].Indices ^ First[0].Indices) == Watched &&
           Reader.readsOf(Watched) == Reads.Plain.size() &&
           !Reader.leaks(Watched) &&
           isSelfContained(File.Tree, Body, Loop->getBody()) &&
           !effectsOf(Body, File.Calls.Users, Loop).Acts;
  });
}

static void splitCondition(const Expr *E, BinaryOperatorKind Joint,
                           SmallVectorImpl<const Expr *> &Parts) {
  E = E->IgnoreParenImpCasts();
  const auto *Both = dyn_cast<BinaryOperator>(E);
  if (!Both || Both->getOpcode() != Joint) {
    Parts.push_back(E);
    return;
  }
  splitCondition(Both->getLHS(), Joint, Parts);
  splitCondition(Both->getRHS(), Joint, Parts);
}

static bool onlyReturns(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return Block ? Block->size() == 1 && onlyReturns(Block->body_front())
               : isa<ReturnStmt>(S) && !cast<ReturnStmt>(S)->getRetValue();
}

/// Fills in what follows from the index. Returns false if it is none.
static bool readIndex(FixBuilder &Fix, Operand Part, int Axis,
                      IndexGuard &Guard) {
  SumReader Reader(Fix.File);
  auto Sum = Reader.read(Guard.Index);
  if (countsBlocks(Sum, Axis)) {
    Guard.Replaced = gridIndices(Axis);
    Guard.IsBlock = Sum.size() == 1 && Sum[0].Factor == 1 &&
                    llvm::has_single_bit(Sum[0].Indices);
    Guard.Stride = {indexText(GridDim + Axis)};
    if (Sum[0].Indices & 1 << (BlockDim + Axis))
      Guard.Stride.push_back(indexText(BlockDim + Axis));
    // Another build may give a constant another value.
    for (const Expr *Factor : Sum[0].Written) {
      if (const auto *Whole = dyn_cast<ParenExpr>(Fix.File.Tree.parent(Factor)))
        Factor = Whole;
      std::optional<Span> Text = Fix.find(Factor->getSourceRange());
      if (!Text || isa<BinaryOperator, ConditionalOperator>(Factor)) {
        Guard.Stride.clear();
        break;
      }
      Guard.Stride.push_back(Fix.text(*Text).str());
    }
  } else if (Part == Operand::Block && Sum.size() == 1 && Sum[0].Factor == 1 &&
             Sum[0].Indices == 1U << (ThreadIdx + Axis)) {
    Guard.Replaced = 1 << (ThreadIdx + Axis) | 1 << (BlockDim + Axis);
    Guard.Stride = {indexText(BlockDim + Axis)};
  }
  const VarDecl *Own = asLocal(Guard.Index);
  SumReader Inner(Fix.File);
  Inner.read(Own && Own->getInit() ? Own->getInit() : Guard.Index);
  Guard.Reads = Inner.leaks(Guard.Replaced) ? 0 : Inner.readsOf(Guard.Replaced);
  return Guard.Replaced;
}

std::optional<IndexGuard>
launchcheck::findIndexGuard(FixBuilder &Fix, const FunctionDecl *Kernel,
                            Operand Part, int Axis) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Kernel->getBody());
  if (!Body)
    return std::nullopt;
  Fix.File.Tree.add(Kernel->getDefinition());
  ArrayRef<const Stmt *> All(Body->body_begin(), Body->body_end());
  bool HasIndex = false;
  for (auto [Position, S] : llvm::enumerate(All)) {
    const auto *Test = dyn_cast<IfStmt>(S);
    bool Returns = Test && onlyReturns(Test->getThen());
    SmallVector<const Expr *> Parts;
    if (Test && !Test->getElse() && !Test->getInit() &&
        (Returns || Position + 1 == All.size()) &&
        effectsOf(Test->getCond(), Fix.File.Calls.Users).isRepeatable())
      splitCondition(Test->getCond(), Returns ? BO_LOr : BO_LAnd, Parts);
    for (const Expr *Each : Parts) {
      const auto *Bound = dyn_cast<BinaryOperator>(Each);
      BinaryOperatorKind Below = Returns ? BO_GE : BO_LT;
      if (!Bound ||
          (Bound->getOpcode() != Below &&
           Bound->getOpcode() != BinaryOperator::reverseComparisonOp(Below)))
        continue;
      IndexGuard Guard{Bound->getLHS(),
                       Bound->getRHS(),
                       Test,
                       Parts.size() == 1,
                       Returns,
                       All.take_front(Position),
                       All.drop_front(Position + 1)};
      if (Bound->getOpcode() != Below)
        std::swap(Guard.Index, Guard.Count);
      if (readIndex(Fix, Part, Axis, Guard))
        return Guard;
    }
    HasIndex |= hasPart(
        S, [](const Stmt *Inner) { return indexReadBy(Inner).has_value(); });
    // A thread that was not there before must not read past an array either.
    if (Effects Has = effectsOf(S, Fix.File.Calls.Users);
        Has.Acts || (Has.Loads && HasIndex))
      break;
  }
  return std::nullopt;
}
