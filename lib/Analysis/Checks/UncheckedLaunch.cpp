//===- UncheckedLaunch.cpp - Launches whose error is not read -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/Check.h"
#include "Source/KnownFunctions.h"
#include "launchcheck/Advice/Words.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace launchcheck;

namespace {
class ErrorReads {
public:
  /// With \p TrustsNames, another file's function may read it too.
  ErrorReads(const Index &Calls, const SourceManager &SM, bool TrustsNames)
      : Calls(Calls), SM(SM) {
    llvm::SetVector<const FunctionDecl *> Readers;
    for (const auto &[F, Info] : Calls.Functions)
      if (readsLastError(F) || (TrustsNames && isUnseenCheck(F)))
        Readers.insert(F);
    for (size_t Next = 0; Next < Readers.size(); ++Next) {
      for (const auto &[Call, Caller] : Calls.info(Readers[Next]).Calls) {
        if (!Caller || Call->getEndLoc().isInvalid())
          continue;
        Readers.insert(Caller);
        SourceLocation &Last = LastRead[Caller];
        if (Last.isInvalid() ||
            SM.isBeforeInTranslationUnit(Last, Call->getEndLoc()))
          Last = Call->getEndLoc();
      }
    }
  }

  /// Whether the error is read later in the function, or after each call to it.
  bool isReadAfter(const Expr *Point, const FunctionDecl *Within) {
    if (!Within)
      return false;
    SourceLocation Last = LastRead.lookup(Within);
    if (Last.isValid() &&
        (Point->getEndLoc().isInvalid() ||
         SM.isBeforeInTranslationUnit(Point->getEndLoc(), Last)))
      return true;
    // A recursive call is as good as the outermost one.
    if (auto [It, IsNew] = CallersRead.try_emplace(Within, true); !IsNew)
      return It->second;
    const FunctionInfo &Info = Calls.info(Within);
    bool Read =
        Info.AddressTaken ||
        (!Info.Calls.empty() && llvm::all_of(Info.Calls, [&](auto Call) {
          return isReadAfter(Call.first, Call.second);
        }));
    return CallersRead[Within] = Read;
  }

private:
  static bool isUnseenCheck(const FunctionDecl *F) {
    return !F->isDefined() && F->getIdentifier() && cudaName(F).empty() &&
           !isInLibrary(F) && suggests(F->getName(), Hint::ErrorCheck);
  }

  const Index &Calls;
  const SourceManager &SM;
  llvm::DenseMap<const FunctionDecl *, SourceLocation> LastRead;
  llvm::DenseMap<const FunctionDecl *, bool> CallersRead;
};

class UncheckedLaunchCheck : public Check {
  void checkFile(const FileContext &File, Findings &Out) override {
    const SourceManager &SM = File.AST.getSourceManager();
    ErrorReads Reads(File.Calls, SM, /*TrustsNames=*/false),
        Likely(File.Calls, SM, /*TrustsNames=*/true);
    for (const auto &[Call, Site] : File.Calls.Sites) {
      bool SetsLastError =
          Site.Form == LaunchForm::Chevrons ||
          cudaName(Call->getDirectCallee()).starts_with("cuda");
      if (Site.ResultIsUsed || Site.InLibrary ||
          (SetsLastError && Reads.isReadAfter(Call, Site.Within)))
        continue;
      Diagnosis D{Rule::UncheckedLaunch, Call->getBeginLoc(),
                  Call->getSourceRange(), "nothing reads this launch's error"};
      D.IsRemark = SetsLastError && Likely.isReadAfter(Call, Site.Within);
      if (D.IsRemark)
        D.Notes.push_back(
            {D.Loc, "a later call into another file may read it"});
      D.Notes.push_back(
          {D.Loc, Site.Form == LaunchForm::Chevrons
                      ? "check cudaGetLastError() after it: a "
                        "synchronisation does not return a refusal"
                      : "check the result of the call"});
      Out.push_back(std::move(D));
    }
  }
};
} // namespace

std::unique_ptr<Check> launchcheck::createUncheckedLaunchCheck() {
  return std::make_unique<UncheckedLaunchCheck>();
}
