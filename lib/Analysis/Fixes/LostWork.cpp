//===- LostWork.cpp - Fixes for a launch that is too short ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Effects.h"
#include "Fixes/Fixers.h"
#include "Fixes/Strides.h"
#include "Fixes/Wrapping.h"
#include "Source/Accesses.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

static const Expr *sizeAt(const LaunchSite &Site, Operand Part) {
  return Site.operand(Part, /*Axis=*/-1);
}

static void
forEachSite(const KernelGroup &Group,
            llvm::function_ref<void(const LaunchSite &Site)> Visit) {
  for (const WrittenLaunch *Launch : Group.Launches)
    for (const LaunchSite *Site : Launch->Sites)
      Visit(*Site);
}

static void refuseComments(FixBuilder &Fix, Span Replaced) {
  if (containsAny(Fix.text(Replaced), {"//", "/*"}))
    Fix.refuse("a comment would be lost");
}

/// With more blocks, an array that has an element for each could be too short.
static void refuseOtherUsesOfBlock(FixBuilder &Fix, const FunctionDecl *Kernel,
                                   const IndexGuard &Guard) {
  ShapeReads Reads = findShapeReads(Fix, Kernel, Guard.Replaced);
  if (!Guard.IsBlock && (Reads.Hidden || Reads.Plain.size() != Guard.Reads))
    Fix.refuse(quoted(Kernel) + " also uses its block's number by itself");
}

/// The guard must test the count that the launch was computed from.
static std::optional<IndexGuard>
guardFor(FixBuilder &Fix, const LaunchSite &Site, Operand Part, int Axis) {
  const Syntax &Tree = Fix.File.Tree;
  const FunctionDecl *Kernel = kernelOf(Site, Tree);
  std::optional<IndexGuard> Guard = findIndexGuard(Fix, Kernel, Part, Axis);
  if (!Guard) {
    Fix.refuse(quoted(Kernel) +
               " does not begin by testing its index against a count");
    return std::nullopt;
  }
  auto OfSize = Tree.sourcesOf(sizeAt(Site, Part));
  for (const VarDecl *Source : Tree.sourcesOf(Guard->Count))
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Source))
      for (const VarDecl *Given : Tree.sourcesOf(
               Site.Call->getArg(Parameter->getFunctionScopeIndex())))
        if (!Tree.declarationOf(Given) && !OfSize.contains(Given))
          Fix.refuse(quoted(Kernel) + " tests its index against " +
                     quoted(Parameter) + ", which the size does not come from");
  return Guard;
}

/// Where the size is computed. Refuses if a new value would reach other code.
static const Expr *sizeToChange(FixBuilder &Fix, const KernelGroup &Group,
                                const LaunchSite &Site, Operand Part,
                                int Axis) {
  const Syntax &Tree = Fix.File.Tree;
  Derivation Size = Tree.derive(sizeAt(Site, Part), Axis);
  llvm::SmallPtrSet<const Stmt *, 8> Expected;
  forEachSite(Group, [&](const LaunchSite &Each) {
    Expected.insert_range(Tree.derive(sizeAt(Each, Part), Axis).Links);
  });
  for (const VarDecl *Holder : Size.Holders)
    for (const DeclRefExpr *Use : Tree.usesOf(Holder)) {
      const auto *Field = dyn_cast_or_null<MemberExpr>(Tree.parent(Use));
      if (!Expected.contains(Use) &&
          !(Field && (Field->getMemberDecl()->getName()[0] != "xyz"[Axis] ||
                      writtenBy(Tree.parent(Field)) == Field)))
        Fix.refuse("other code uses " + quoted(Holder) + " too");
    }
  return Size.Value;
}

std::string launchcheck::roundUp(FixBuilder &Fix, const KernelGroup &Group,
                                 Operand Part, int Axis) {
  const FixContext &File = Fix.File;
  forEachSite(Group, [&](const LaunchSite &Site) {
    const BinaryOperator *Division =
        File.Tree.asFloorDivision(sizeToChange(Fix, Group, Site, Part, Axis));
    if (!Division || Part != Operand::Grid ||
        effectsOf(Division, File.Calls.Users).Acts) {
      Fix.refuse("the size is no plain quotient");
      return;
    }
    if (std::optional<IndexGuard> Guard = guardFor(Fix, Site, Part, Axis))
      refuseOtherUsesOfBlock(Fix, kernelOf(Site, File.Tree), *Guard);
    Span Whole = Fix.span(Division), Count = Fix.span(Division->getLHS());
    StringRef Piece = Fix.text(Fix.span(Division->getRHS()));
    // A macro's value may lack its parentheses.
    if (isa<BinaryOperator>(Division->getRHS()->IgnoreImpCasts()))
      Fix.refuse("a macro writes a part of the quotient");
    if (File.AST.getTypeSize(Division->getType()) == 64 ||
        constantOf(Division, File.AST)) {
      Fix.insertBefore(Count, "(");
      Fix.insertAfter(Count, " + " + Piece + " - 1)");
    } else {
      // The usual sum would overflow for the largest counts.
      Fix.insertAfter(Whole,
                      " + (" + Fix.text(Count) + " % " + Piece + " > 0)");
    }
  });
  return "the division rounds up";
}

/// If \p Size is the minimum of a constant and another value, that value.
static const Expr *withoutCap(const Expr *Size, const ASTContext &AST,
                              int64_t &Limit) {
  const Expr *A = nullptr, *B = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(Size);
      Call && Call->getNumArgs() == 2 && Call->getDirectCallee() &&
      Call->getDirectCallee()->getNameAsString() == "min") {
    A = Call->getArg(0);
    B = Call->getArg(1);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Size)) {
    const auto *Test = dyn_cast<BinaryOperator>(stripped(Choice->getCond()));
    if (!Test || !Test->isRelationalOp())
      return nullptr;
    auto AreSame = [&](const Expr *One, const Expr *Other) {
      llvm::FoldingSetNodeID First, Second;
      stripped(One)->Profile(First, AST, /*Canonical=*/true);
      stripped(Other)->Profile(Second, AST, /*Canonical=*/true);
      return First == Second;
    };
    A = Test->getLHS();
    B = Test->getRHS();
    if (Test->getOpcode() == BO_GT || Test->getOpcode() == BO_GE)
      std::swap(A, B);
    if (!AreSame(A, Choice->getTrueExpr()) ||
        !AreSame(B, Choice->getFalseExpr()))
      return nullptr;
  }
  // Of two constants, the lesser is the limit.
  auto Value = [&](const Expr *E) {
    return constantOf(stripped(E), AST).value_or(INT64_MAX);
  };
  if (A && Value(A) < Value(B))
    std::swap(A, B);
  Limit = A ? Value(B) : INT64_MAX;
  return Limit != INT64_MAX ? A : nullptr;
}

static bool hasNarrowCount(const IndexGuard &Guard, const ASTContext &AST) {
  return has32Bits(Guard.Count->IgnoreImpCasts()->getType(), AST);
}

/// An array with an element for each such block is no array of the data.
static bool countsTiles(const Expr *Size, const Syntax &Tree) {
  return hasPart(Tree.derive(Size, 0).Value, [](const Stmt *S) {
    const auto *Both = dyn_cast<BinaryOperator>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    return Both ? Both->getOpcode() == BO_Div || Both->getOpcode() == BO_Shr
                : Call && Call->getNumArgs() > 1;
  });
}

/// Whether the user's code multiplies by \p Limit, as for a buffer's size.
static bool hasOtherUse(int64_t Limit, const FixContext &File) {
  auto Multiplies = [&](const Stmt *S) {
    const auto *Product = dyn_cast<BinaryOperator>(S);
    return Product && Product->getOpcode() == BO_Mul &&
           (constantOf(Product->getLHS(), File.AST) == Limit ||
            constantOf(Product->getRHS(), File.AST) == Limit);
  };
  return llvm::any_of(llvm::make_first_range(File.Calls.Functions),
                      [&](const FunctionDecl *F) {
                        return File.Calls.Users.holds(F->getLocation()) &&
                               hasPart(F->getBody(), Multiplies);
                      });
}

std::string launchcheck::removeCap(FixBuilder &Fix, const KernelGroup &Group,
                                   Operand Part, int Axis) {
  const FixContext &File = Fix.File;
  if (Part != Operand::Grid)
    Fix.refuse("a block cannot grow without a limit");
  forEachSite(Group, [&](const LaunchSite &Site) {
    const Expr *Size = sizeToChange(Fix, Group, Site, Part, Axis);
    int64_t Limit = 0;
    const Expr *Wanted = withoutCap(Size, File.AST, Limit);
    if (!Wanted || effectsOf(Size, File.Calls.Users).Acts) {
      Fix.refuse("the size is no plain minimum with a constant");
      return;
    }
    const FunctionDecl *Kernel = kernelOf(Site, File.Tree);
    bool MayNeedCap;
    if (auto Guard = findIndexGuard(Fix, Kernel, Part, Axis)) {
      refuseOtherUsesOfBlock(Fix, Kernel, *Guard);
      if (!hasNarrowCount(*Guard, File.AST) &&
          Wrapping(File.Tree, File.AST, /*CountFits=*/false)
              .mayOverflow(Guard->Index))
        Fix.refuse("the index could wrap in a larger grid");
      MayNeedCap = Guard->IsBlock && hasOtherUse(Limit, File);
    } else {
      MayNeedCap = Limit < Device().MaxGrid[1] ||
                   countsTiles(Wanted, File.Tree) || hasOtherUse(Limit, File);
    }
    if (MayNeedCap)
      Fix.refuse("other code may count on the cap");
    // A macro's parentheses go with it.
    while (!Fix.find(Size->getSourceRange()) &&
           isa<ParenExpr>(File.Tree.parent(Size)))
      Size = cast<Expr>(File.Tree.parent(Size));
    const Stmt *Outer = File.Tree.parent(Size);
    while (isa<ImplicitCastExpr>(Outer))
      Outer = File.Tree.parent(Outer);
    std::string Text = Fix.text(Fix.span(Wanted->IgnoreParenImpCasts())).str();
    refuseComments(Fix, Fix.span(Size));
    Fix.replace(Fix.span(Size),
                isa<CStyleCastExpr>(Outer) ? "(" + Text + ")" : Text);
  });
  if (Axis == 0)
    return "the cap is gone";
  return "the cap is gone, and " + launchInParts(Fix, Group, 1 << Axis);
}

static void turnIntoLoop(FixBuilder &Fix, const IndexGuard &Guard,
                         const VarDecl *Index, Span Body) {
  Span Declaration = Fix.span(Guard.Before.back()),
       Test = Fix.span({Guard.Test->getIfLoc(), Guard.Test->getRParenLoc()});
  widenIndex(Fix, Index, Guard.Count);
  if (Fix.isRefused())
    return;
  for (const RawToken &T : Fix.File.Text.in(Declaration))
    if (T.Text == "const" && T.Offset < Fix.span(Index->getLocation()).Begin)
      Fix.replace({Declaration.File, T.Offset, (&T)[1].Offset}, "");
  // The threads are fewer than the count, so the step fits the count's type.
  SmallVector<std::string, 2> Stride = Guard.Stride;
  if (Stride.size() > 1 && !hasNarrowCount(Guard, Fix.File.AST))
    Stride.front() = "static_cast<size_t>(" + Stride.front() + ")";
  std::string Name = Index->getNameAsString(),
              Head = concat(Name, " < ", Fix.text(Fix.span(Guard.Count)).str(),
                            "; ", Name, " += ", llvm::join(Stride, " * "), ")");
  if (Span Gap{Test.File, Declaration.End, Test.Begin};
      Fix.text(Gap).ltrim().empty()) {
    Test.Begin = Declaration.Begin;
    Head = concat("for (", Fix.take(Declaration), ' ', Head);
  } else {
    Head = "for (; " + Head;
  }
  refuseComments(Fix, Guard.Returns ? Fix.span(Guard.Test)
                                    : Fix.span({Guard.Test->getIfLoc(),
                                                Guard.Test->getRParenLoc()}));
  if (!Guard.Returns) {
    Fix.replace(Test, Head);
    return;
  }
  Test.End = Fix.span(Guard.Test).End;
  if (const RawToken &Next = *Fix.File.Text.in(Test).end(); Next.Text == ";")
    Test.End = Next.end();
  Fix.replace(Test, Head + " {");
  Span Rest{Test.File, Test.End, Body.End - 1};
  Rest.End = Rest.Begin + Fix.text(Rest).rtrim().size();
  Fix.indent(Rest, Fix.indentationStep(Rest));
  Fix.insertAfter(Rest, Fix.startsLine({Body.File, Body.End - 1})
                            ? Fix.lineEnd(Rest) + Fix.indentationAt(Test) + "}"
                            : Twine(" }"));
}

std::string launchcheck::addStrideLoop(FixBuilder &Fix,
                                       const KernelGroup &Group, Operand Part,
                                       int Axis) {
  const Syntax &Tree = Fix.File.Tree;
  forEachSite(Group, [&](const LaunchSite &Site) {
    std::optional<IndexGuard> Guard = guardFor(Fix, Site, Part, Axis);
    if (!Guard)
      return;
    const FunctionDecl *Kernel = kernelOf(Site, Tree);
    ShapeReads Reads = findShapeReads(Fix, Kernel, Guard->Replaced);
    const VarDecl *Index = asLocal(Guard->Index);
    if (Reads.Meets)
      Fix.refuse("the threads of " + quoted(Kernel) +
                 " work together, which a loop could upset");
    if (Reads.Hidden || Reads.Plain.size() != Guard->Reads || !Guard->IsAlone ||
        !Index || Guard->Before.empty() ||
        Guard->Before.back() != Tree.declarationOf(Index) ||
        Tree.sourcesOf(Guard->Count).contains(Index))
      Fix.refuse(quoted(Kernel) + " has no single index for a loop to move on");
    if (Guard->Stride.empty())
      Fix.refuse("a macro has a part of the index of " + quoted(Kernel));
    const Stmt *Then = Guard->Test->getThen();
    if (!isSelfContained(Tree, Kernel->getBody(),
                         Guard->Returns ? Guard->After : ArrayRef(Then)))
      Fix.refuse("a round of a loop in " + quoted(Kernel) +
                 " could return, or change what the next one needs");
    if (hasDirective(Fix.File.Text.in(Reads.Body)))
      Fix.refuse("the code of " + quoted(Kernel) + " varies");
    if (!Fix.isRefused())
      turnIntoLoop(Fix, *Guard, Index, Reads.Body);
  });
  checkOtherUses(Fix, Group, /*AllowsLaunches=*/false);
  return "the kernel has a loop that steps on to the rest";
}
