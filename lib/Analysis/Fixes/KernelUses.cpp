//===- KernelUses.cpp - What else a change to a kernel meets --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/KernelUses.h"
#include "Source/KnownFunctions.h"
#include "launchcheck/Rules/Text.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

static bool isLaunchedAt(const RawToken *Name) {
  const RawToken *T = Name + 1;
  if (T->Text == "<")
    while (T->Kind != tok::eof && !T->isOneOf({";", "<<<"}))
      ++T;
  return T->Text.starts_with("<<");
}

static bool isMember(const RawToken *Name) {
  return Name[-1].isOneOf({".", "->"}) ||
         (Name[-1].Text == "::" && Name[-2].isOneOf({"std", "thrust", "at"}));
}

/// A string may have the name for a lookup in a module.
static bool isNameInString(const RawToken &T, StringRef Name) {
  return tok::isStringLiteral(T.Kind) && T.Text.contains(Name) &&
         T.Text.starts_with("\"_Z");
}

static unsigned lineAt(StringRef Text, unsigned Offset) {
  return 1 + Text.take_front(Offset).count('\n');
}

bool ChangedName::isDefinedIn(StringRef Text) const {
  return Text.contains(Name) &&
         llvm::any_of(lexRaw(Text), [&](const RawToken &T) {
           return T.Text == Name &&
                  (!bodyAfter(&T).empty() || (&T)[-1].Text == "define");
         });
}

unsigned ChangedName::findBrokenUse(StringRef Text, bool IncludesHome) const {
  auto IsBroken = [&](const RawToken &T) {
    if (T.Text != Name)
      return isNameInString(T, Name);
    return IncludesHome
               ? !isMember(&T) && !(AllowsLaunches && isLaunchedAt(&T))
               : IsExternal && (declaresKernel(&T) || isLaunchedAt(&T));
  };
  std::vector<RawToken> All = lexRaw(Text);
  auto Broken = llvm::find_if(All, IsBroken);
  return Broken == All.end() ? 0 : lineAt(Text, Broken->Offset);
}

namespace {
/// Sorts the places where the user's code has the kernel's name.
class UseFinder : public ConstDynamicRecursiveASTVisitor {
public:
  UseFinder(FixBuilder &Fix, const KernelGroup &Group)
      : Fix(Fix), Kernel(Group.pattern()) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    for (const WrittenLaunch *Launch : Group.Launches)
      for (const LaunchSite *Site : Launch->Sites)
        Mended.insert(Site->Call);
  }

  bool TraverseDecl(const Decl *D) override {
    if (!D || (!isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(D) &&
               !File.Calls.Users.holds(D->getLocation())))
      return true;
    const auto *F = dyn_cast<FunctionDecl>(D);
    llvm::SaveAndRestore Entered(Current, F ? F : Current);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitNamedDecl(const NamedDecl *D) override {
    if (D->getDeclName() != Kernel->getDeclName())
      return true;
    const FunctionDecl *F = D->getAsFunction();
    if (F && patternOf(F) != Kernel &&
        F->getDeclContext()->getRedeclContext()->Equals(
            Kernel->getDeclContext()->getRedeclContext()))
      Fix.refuse(quoted(Kernel) + " has overloads or specialisations");
    if (!F || !F->isTemplateInstantiation())
      account(D->getLocation());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    if (Name->getDecl()->getDeclName() != Kernel->getDeclName())
      return true;
    account(Name->getLocation());
    const auto *F = dyn_cast<FunctionDecl>(Name->getDecl());
    if (!F || patternOf(F) != Kernel || (Current && Current->isTemplated()))
      return true;
    File.Tree.add(Current);
    if (!isHarmless(Name, /*IsByName=*/true))
      Fix.refuse(quoted(Kernel) + " is also used by its address, on line " +
                 Twine(File.SM.getExpansionLineNumber(Name->getLocation())));
    return true;
  }

  llvm::DenseSet<const char *> Accounted;
  bool HasOtherLaunches = false;

private:
  void account(SourceLocation Loc) {
    if (Loc.isValid())
      Accounted.insert(File.SM.getCharacterData(Loc));
  }

  bool isHarmless(const Expr *Use, bool IsByName) {
    const Stmt *User = File.Tree.parent(Use);
    if (isa_and_nonnull<CastExpr, ParenExpr, UnaryOperator>(User))
      return isHarmless(cast<Expr>(User),
                        IsByName && isa<ImplicitCastExpr>(User));
    if (const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(User);
        Launch && Launch->getCallee() == Use) {
      HasOtherLaunches |= !Mended.contains(Launch);
      return IsByName || Mended.contains(Launch);
    }
    if (const auto *Call = dyn_cast_or_null<CallExpr>(User)) {
      StringRef Callee = cudaName(Call->getDirectCallee());
      return Callee.starts_with("cudaFunc") ||
             Callee.starts_with("cudaOccupancy");
    }
    const auto *Declaration = dyn_cast_or_null<DeclStmt>(User);
    const auto *Alias = Declaration && Declaration->isSingleDecl()
                            ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                            : nullptr;
    return Alias && Alias->getType()->getContainedAutoType() &&
           llvm::all_of(File.Tree.usesOf(Alias), [&](const DeclRefExpr *Each) {
             return isHarmless(Each, /*IsByName=*/false);
           });
  }

  FixBuilder &Fix;
  FixContext &File = Fix.File;
  const FunctionDecl *Kernel, *Current = nullptr;
  llvm::DenseSet<const CallExpr *> Mended;
};
} // namespace

bool launchcheck::checkOtherUses(FixBuilder &Fix, const KernelGroup &Group,
                                 bool AllowsLaunches) {
  FixContext &File = Fix.File;
  const FunctionDecl *Kernel = Group.pattern();
  if (Kernel->isExternC())
    Fix.refuse(quoted(Kernel) +
               " is extern \"C\", so a program may look it up by its name");
  if (Fix.isRefused())
    return false;
  UseFinder Finder(Fix, Group);
  Finder.TraverseDecl(File.AST.getTranslationUnitDecl());

  StringRef Name = Kernel->getName();
  std::string Home = File.pathOf(Kernel->getLocation());
  bool IsInHeader = Home != File.MainFile;
  ChangedName Change{Name.str(), Home, AllowsLaunches && IsInHeader,
                     Kernel->isExternallyVisible()};
  bool HasOthers = Finder.HasOtherLaunches;
  for (FileID Each : File.Text.files()) {
    StringRef Text = File.SM.getBufferData(Each);
    if (Text.contains(Name))
      Change.Seen.push_back(File.pathOf(Each));
    for (const RawToken &T : File.Text.of(Each)) {
      if (T.Text == Name
              ? isMember(&T) || Finder.Accounted.contains(T.Text.begin())
              : !isNameInString(T, Name))
        continue;
      HasOthers = true;
      if (!isLaunchedAt(&T))
        Fix.refuse(concat(
            quoted(Kernel), " is also named on line ", lineAt(Text, T.Offset),
            " of '", llvm::sys::path::filename(File.pathOf(Each)).str(), "'"));
    }
  }
  if (HasOthers && !AllowsLaunches)
    Fix.refuse(quoted(Kernel) + " has other launches");

  Fix.Changed.push_back(std::move(Change));
  return HasOthers || IsInHeader;
}
