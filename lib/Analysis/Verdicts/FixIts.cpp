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

/// Whether the name means one function even with no arguments to choose by.
static bool namesOneFunction(const Expr *Callee) {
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
      Start, concat("cudaFuncSetAttribute(", Kernel,
                    ", cudaFuncAttributeMaxDynamicSharedMemorySize, ", Size,
                    ");", Rest.detectEOL().str(),
                    Lexer::getIndentationForLine(Start, SM).str()))};
}

std::vector<FixItHint> launchcheck::launchBoundsFix(const FunctionDecl *Kernel,
                                                    uint64_t Threads) {
  SourceLocation Name = Kernel->getQualifier()
                            ? Kernel->getQualifierLoc().getBeginLoc()
                            : Kernel->getLocation();
  // A bound on a template would also bind its other instantiations. One on a
  // relocatable kernel does not bind its callees, and then fails to link.
  if (Kernel->getLangOpts().GPURelocatableDeviceCode ||
      Threads > Device().MaxThreadsPerBlock || Name.isMacroID() ||
      isInLibrary(Name, Kernel->getASTContext().getSourceManager()) ||
      (Kernel->isTemplateInstantiation() &&
       (!Kernel->getPrimaryTemplate() ||
        llvm::range_size(Kernel->getPrimaryTemplate()->specializations()) > 1)))
    return {};
  return {FixItHint::CreateInsertion(
      Name, concat("__launch_bounds__(", Threads, ") "))};
}

void launchcheck::reconcileFixes(
    std::vector<Diagnosis> &Findings,
    const llvm::DenseSet<SourceLocation> &NoOptInAt) {
  llvm::DenseMap<SourceLocation, Diagnosis *> Largest;
  for (Diagnosis &D : Findings) {
    if (D.Id == Rule::SharedOptIn && !D.Fixes.empty() &&
        NoOptInAt.contains(D.Fixes[0].RemoveRange.getBegin()))
      D.Fixes.clear();
    if (D.Id != Rule::Registers || D.Fixes.empty())
      continue;
    Diagnosis *&Best = Largest[D.Fixes[0].RemoveRange.getBegin()];
    Diagnosis *Loser = &D;
    if (!Best || StringRef(Best->Fixes[0].CodeToInsert)
                         .compare_numeric(D.Fixes[0].CodeToInsert) < 0)
      Loser = std::exchange(Best, &D);
    if (Loser)
      Loser->Fixes.clear();
  }
}
