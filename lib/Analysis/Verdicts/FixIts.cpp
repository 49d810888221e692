//===- FixIts.cpp - Edits that keep a launch's meaning --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/FixIts.h"
#include "Verdicts/Explain.h"
#include "launchcheck/Rules/Text.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::namesOneFunction(const Expr *Callee) {
  const auto *Name = dyn_cast<DeclRefExpr>(Callee->IgnoreParenImpCasts());
  if (!Name || Name->hadMultipleCandidates())
    return false;
  const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl());
  const TemplateArgumentList *Arguments =
      Function ? Function->getTemplateSpecializationArgs() : nullptr;
  // The call's arguments may add to a pack.
  return !Arguments || (Arguments->size() == Name->getNumTemplateArgs() &&
                        !Function->getPrimaryTemplate()
                             ->getTemplateParameters()
                             ->hasParameterPack());
}

std::string launchcheck::optInCall(StringRef Kernel, StringRef Bytes) {
  return concat("cudaFuncSetAttribute(", Kernel.str(),
                ", cudaFuncAttributeMaxDynamicSharedMemorySize, ", Bytes.str(),
                ");");
}

SourceLocation launchcheck::placeForLaunchBounds(const FunctionDecl *Kernel) {
  return Kernel->getQualifier() ? Kernel->getQualifierLoc().getBeginLoc()
                                : Kernel->getLocation();
}

std::string launchcheck::launchBoundsText(uint64_t Threads) {
  return concat("__launch_bounds__(", Threads, ") ");
}

std::vector<FixItHint> launchcheck::optInFix(const LaunchSite &Site,
                                             const ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  const Expr *Bytes = Site.operand(Operand::Shared, -1);
  SourceLocation Start = Site.Call->getBeginLoc();
  if (!Site.IsStatement || !Bytes || Start.isMacroID() ||
      isInLibrary(Start, SM) || Bytes->HasSideEffects(Context) ||
      !namesOneFunction(Site.Call->getCallee()))
    return {};
  std::string Kernel = shortText(Site.Call->getCallee(), Context).str(),
              Size = shortText(Bytes, Context).str();
  if (Kernel.empty() || Size.empty())
    return {};
  StringRef Rest =
      SM.getBufferData(SM.getFileID(Start)).substr(SM.getFileOffset(Start));
  return {FixItHint::CreateInsertion(
      Start, concat(optInCall(Kernel, Size), Rest.detectEOL().str(),
                    Lexer::getIndentationForLine(Start, SM).str()))};
}

std::vector<FixItHint> launchcheck::launchBoundsFix(const FunctionDecl *Kernel,
                                                    uint64_t Threads) {
  SourceLocation Name = placeForLaunchBounds(Kernel);
  // A bound on a template would also bind its other instantiations. One on a
  // relocatable kernel does not bind its callees, and then fails to link.
  if (Kernel->getLangOpts().GPURelocatableDeviceCode ||
      Threads > Device().MaxThreadsPerBlock || Name.isMacroID() ||
      isInLibrary(Name, Kernel->getASTContext().getSourceManager()) ||
      (Kernel->isTemplateInstantiation() &&
       (!Kernel->getPrimaryTemplate() ||
        llvm::range_size(Kernel->getPrimaryTemplate()->specializations()) > 1)))
    return {};
  return {FixItHint::CreateInsertion(Name, launchBoundsText(Threads))};
}

void launchcheck::reconcileFixes(std::vector<Diagnosis> &Findings,
                                 const SiteTable &Sites) {
  llvm::DenseSet<SourceLocation> Bounded;
  for (Diagnosis &D : Findings) {
    if (D.Fixes.empty())
      continue;
    auto HasLargerBlock = [&](const auto &Entry) {
      return llvm::any_of(Entry.first->redecls(),
                          [&](const FunctionDecl *Each) {
                            return Each->getLocation() == D.Anchor;
                          }) &&
             D.Mends.Threads < std::min<uint64_t>(Entry.second.MostThreads,
                                                  Device().MaxThreadsPerBlock);
    };
    if ((D.Id == Rule::SharedOptIn &&
         Sites.noOptInAt().contains(D.Fixes[0].RemoveRange.getBegin())) ||
        (D.Id == Rule::Registers &&
         (llvm::any_of(Sites.launchesByKernel(), HasLargerBlock) ||
          !Bounded.insert(D.Anchor).second)))
      D.Fixes.clear();
  }
}
