//===- ShapeReads.cpp - Where a kernel sees its launch --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What an instruction or a register of PTX means is the twins' knowledge.
//
//===----------------------------------------------------------------------===//

#include "Fixes/ShapeReads.h"
#include "Fixes/Waits.h"
#include "Source/Callees.h"
#include "Source/KernelFacts.h"
#include "Source/KnownFunctions.h"
#include "Source/ReachedCode.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Twin/Assembly.h"
#include "clang/AST/Attr.h"
#include <set>

using namespace clang;
using namespace launchcheck;

/// In the order of IndexRegister.
static constexpr StringRef Variables[] = {"threadIdx", "blockDim", "blockIdx",
                                          "gridDim"};
static constexpr StringRef Axes = "xyz";

StringRef launchcheck::indexVariable(unsigned Index) {
  return Variables[Index / 3];
}

std::string launchcheck::indexText(unsigned Index) {
  return concat(indexVariable(Index).str(), '.', Axes[Index % 3]);
}

static IndexSet indicesNamed(StringRef Variable) {
  const auto *Found = llvm::find(Variables, Variable);
  return Found == std::end(Variables) ? 0 : 7 << 3 * (Found - Variables);
}

/// Those of the built-in variable that \p S names.
static IndexSet indicesNamedBy(const Stmt *S) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
  return Name && Name->getDecl()->getIdentifier()
             ? indicesNamed(Name->getDecl()->getName())
             : 0;
}

std::optional<unsigned> launchcheck::indexReadBy(const Stmt *S) {
  const auto *Whole = dyn_cast<PseudoObjectExpr>(S);
  const auto *Property = Whole ? dyn_cast<MSPropertyRefExpr>(
                                     Whole->getSyntacticForm()->IgnoreParens())
                               : nullptr;
  if (!Property)
    return std::nullopt;
  const Expr *Object = Property->getBaseExpr();
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(Object))
    Object = Opaque->getSourceExpr();
  IndexSet Named = indicesNamedBy(Object);
  size_t Axis = Axes.find(Property->getPropertyDecl()->getName());
  return Named && Axis < 3 ? std::optional(llvm::countr_zero(Named) + Axis)
                           : std::nullopt;
}

IndexSet ShapeReads::all() const {
  IndexSet Set = Hidden;
  for (unsigned Index : llvm::make_second_range(Plain))
    Set |= 1 << Index;
  return Set;
}

static std::string firstOf(IndexSet Set) {
  return indexText(llvm::countr_zero(Set));
}

namespace {
/// Judges the code that this parse has.
class TreeJudge : ReachedCode {
public:
  TreeJudge(FixBuilder &Fix, const FunctionDecl *Kernel, IndexSet Watched,
            ShapeReads &Found)
      : Fix(Fix), Kernel(Kernel), Watched(Watched), Found(Found) {}

  void run() {
    if (!walk(Kernel))
      refuse("has too much code to judge");
  }

private:
  void refuse(const Twine &Why) { Fix.refuse(quoted(Kernel) + " " + Why); }

  void add(const Judgement &J) {
    if (!J.Refusal.empty())
      refuse(J.Refusal);
    Found.Meets |= !J.Meeting.empty();
  }

  void read(IndexSet Indices, const Stmt *S, const FunctionDecl *Within) {
    const SourceManager &SM = Fix.File.SM;
    auto [File, Offset] = SM.getDecomposedExpansionLoc(S->getBeginLoc());
    // The user's text does not have a library's macros, nor the command's.
    if (SM.getTopMacroCallerLoc(S->getBeginLoc()).isMacroID())
      Found.Hidden |= Indices & Watched;
    if (Indices & Watched && *SM.getCharacterData(S->getBeginLoc()) == ':')
      refuse("reads ::" + firstOf(Indices & Watched));
    if (Indices & Watched &&
        (File != Found.Body.File || Offset < Found.Body.Begin ||
         Offset >= Found.Body.End))
      refuse("reads " + firstOf(Indices & Watched) +
             (Within == Kernel ? " in a default value"
                               : " in " + quoted(outsideLambdas(Within))));
  }

  void readRegister(const std::string &Name) {
    std::optional<unsigned> Index = indexNamed(Name);
    if (!Index)
      add(judgeSpecialRegister(std::string_view(Name).substr(1)));
    else if (Watched & 1 << *Index)
      refuse("reads " + indexText(*Index) + " as " + Name);
  }

  bool visit(const Stmt *S, const FunctionDecl *Within) override {
    if (std::optional<unsigned> Index = indexReadBy(S)) {
      read(1 << *Index, S, Within);
      return false;
    }
    if (const auto *Call = dyn_cast<CXXMemberCallExpr>(S))
      if (const Expr *Object = Call->getImplicitObjectArgument();
          Object && indicesNamedBy(Object->IgnoreParenImpCasts()) &&
          isInToolkit(Call->getRecordDecl())) {
        read(indicesNamedBy(Object->IgnoreParenImpCasts()), S, Within);
        return false;
      }
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      Found.Meets |= Name->getDecl()->hasAttr<CUDASharedAttr>();
      if (indicesNamedBy(S) & Watched && isInToolkit(Name->getDecl()))
        refuse("passes " + quoted(Name->getDecl()) + " on by reference");
    } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
      std::string Text = assemblyText(Asm, Fix.File.AST);
      if (std::optional<std::string> Register = registerMovedBy(Text))
        readRegister(*Register);
      else
        add(judgeAssembly(Text));
      Found.Meets |= containsAny(Text, {"sync", "activemask"});
    } else if (isa<CUDAKernelCallExpr>(S)) {
      refuse("launches a kernel");
    } else if (isa<RecoveryExpr>(S)) {
      refuse("has code that does not parse");
    }
    if (mayWait(S, Within))
      refuse("has a loop that may wait for another block");
    return !Fix.isRefused();
  }

  void enter(const FunctionDecl *F) override {
    Fix.RestsOn.insert(F->getCanonicalDecl());
  }

  void declare(const VarDecl *V) override {
    if (V->getIdentifier() && indicesNamed(V->getName()) & Watched &&
        Fix.File.SM.isPointWithin(V->getLocation(), Kernel->getBeginLoc(),
                                  Kernel->getEndLoc()))
      refuse("has its own variable " + quoted(V));
  }

  void miss(const FunctionDecl *F) override {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
    if (!F || (Method && Method->isVirtual())) {
      refuse("makes an indirect call");
      return;
    }
    StringRef Name = F->getIdentifier() ? F->getName() : "";
    Found.Meets |= containsAny(
        Name, {"sync", "bar", "shfl", "vote", "match", "redux", "activemask"});
    if (Name.consume_front("__nvvm_read_ptx_sreg_")) {
      auto [Register, Axis] = Name.rsplit('_');
      readRegister(Axis.size() == 1 ? concat('%', Register.str(), '.', Axis[0])
                                    : "%" + Name.str());
    } else if (containsAny(Name.lower(), {"cluster", "ctarank", "mapa"})) {
      refuse("uses clusters");
    } else if (!F->isTrivial() && !F->getBuiltinID() &&
               !judgeDriversFunction(Name) && standardName(F).empty() &&
               !F->isReplaceableGlobalAllocationFunction() &&
               !F->isReservedGlobalPlacementOperator() &&
               (!isInToolkit(F) || !cudaName(F).empty())) {
      refuse("calls " + quoted(F) + ", which is not defined in its file");
    }
  }

  FixBuilder &Fix;
  const FunctionDecl *Kernel;
  IndexSet Watched;
  ShapeReads &Found;
};

/// Judges the user's text, and so the code for other targets and settings too.
/// It follows names, since no parse says what they mean there.
class TextJudge {
public:
  TextJudge(FixBuilder &Fix, const FunctionDecl *Kernel, IndexSet Watched,
            ShapeReads &Found)
      : Fix(Fix), Kernel(Kernel), Watched(Watched), Found(Found) {}

  void run() {
    Tokens Body = Fix.File.Text.in(Found.Body);
    if (hasDirective(Body) &&
        (hasPhrase(Body, {"=", "[", "]"}) || hasPhrase(Body, {"(", "[", "]"}) ||
         hasPhrase(Body, {",", "[", "]"})))
      Fix.refuse(quoted(Kernel) +
                 " has a lambda that could capture no new variable");
    scan(Body, "", /*IsMacro=*/false);
    while (!Work.empty()) {
      auto [Code, Helper, IsMacro] = Work.pop_back_val();
      scan(Code, Helper, IsMacro);
    }
  }

private:
  /// \p Helper is empty for code that becomes a part of the kernel's body.
  void scan(Tokens Code, StringRef Helper, bool IsMacro) {
    for (const RawToken &T : Code) {
      if (T.isWord()) {
        follow(T, Helper);
        read(&T, Helper, IsMacro);
      }
      // These are what cooperative groups and CuTe call them.
      if (T.isOneOf({"this_grid", "this_multi_grid", "this_cluster",
                     "block_id_in_grid"}) ||
          (T.Text == "group_index" && (&T)[1].Text == "(") ||
          (tok::isStringLiteral(T.Kind) && namesWatchedRegister(T.Text)))
        Fix.refuse(quoted(Kernel) + " may see its grid through " + T.Text);
    }
  }

  bool namesWatchedRegister(StringRef Text) const {
    return containsAny(Text, {"%cluster", "%ncluster"}) ||
           llvm::any_of(llvm::seq(unsigned(IndexCount)), [&](unsigned Index) {
             return Watched & 1 << Index && Text.contains(indexName(Index));
           });
  }

  void follow(const RawToken &Name, StringRef Helper) {
    const UserTokens &Text = Fix.File.Text;
    auto Add = [&](const auto &Definitions, StringRef Within, bool IsMacro) {
      if (auto It = Definitions.find(Name.Text); It != Definitions.end())
        for (Tokens Code : It->second)
          if (Seen.emplace(Code.data(), Within.empty()).second)
            Work.emplace_back(Code, Within, IsMacro);
    };
    Add(Text.Macros, Helper, true);
    if (const RawToken &Next = (&Name)[1];
        Next.isOneOf({"(", "<", "{"}) || Next.isWord())
      Add(Text.Functions, Name.Text, false);
  }

  void read(const RawToken *Name, StringRef Helper, bool IsMacro) {
    IndexSet Indices = indicesNamed(Name->Text);
    size_t Axis = Name[1].Text == "." && Name[2].Text.size() == 1
                      ? Axes.find(Name[2].Text)
                      : Axes.npos;
    if (Axis < 3)
      Indices &= 01111 << Axis;
    Indices &= Watched;
    if (!Indices || Name[-1].isOneOf({".", "->"}))
      return;
    if (!Helper.empty())
      Fix.refuse(quoted(Kernel) + " may read " + firstOf(Indices) + " in '" +
                 Helper + "'");
    else if (Name[-1].Text == "::")
      Fix.refuse(quoted(Kernel) + " reads ::" + firstOf(Indices));
    else if (IsMacro || Axis >= 3)
      Found.Hidden |= Indices;
    else
      Found.Plain.emplace_back(Name, llvm::countr_zero(Indices));
  }

  FixBuilder &Fix;
  const FunctionDecl *Kernel;
  IndexSet Watched;
  ShapeReads &Found;
  SmallVector<std::tuple<Tokens, StringRef, bool>> Work;
  std::set<std::pair<const RawToken *, bool>> Seen;
};
} // namespace

ShapeReads launchcheck::findShapeReads(FixBuilder &Fix,
                                       ArrayRef<const FunctionDecl *> Kernels,
                                       IndexSet Watched) {
  ShapeReads Found;
  for (const FunctionDecl *Each : Kernels) {
    const FunctionDecl *Kernel = Each->getDefinition();
    if (!Kernel || !Kernel->getBody()) {
      Fix.refuse(quoted(Each) + " is defined in another file");
      return Found;
    }
    if (!Fix.File.Calls.Users.holds(Kernel->getLocation()))
      Fix.refuse(quoted(Kernel) + " is a library's");
    if (Kernel->getBody()->getBeginLoc().isMacroID())
      Fix.refuse("a macro defines " + quoted(Kernel));
    if (KernelFacts Facts = readKernelAttributes(Kernel, Fix.File.Arch);
        Facts.Cluster || Facts.NeedsClusters || Facts.BlockSize ||
        Fix.File.Calls.SetsClusters)
      Fix.refuse(quoted(Kernel) + " may run in clusters");
    Found.Body = Fix.span(Kernel->getBody());
    if (Fix.isRefused())
      return Found;
    Fix.File.Tree.add(Kernel);
    TreeJudge(Fix, Kernel, Watched, Found).run();
  }
  if (!Fix.isRefused())
    TextJudge(Fix, Kernels.front(), Watched, Found).run();
  return Found;
}
