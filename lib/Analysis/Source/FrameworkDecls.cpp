//===- FrameworkDecls.cpp - What a framework declares ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/FrameworkDecls.h"
#include "launchcheck/Rules/Frameworks.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::isInFramework(const Decl *D, StringRef Namespace) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *Scope = D->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Each = dyn_cast<NamespaceDecl>(Scope))
      Outermost = Each;
  if (!Outermost || Outermost->getName() != Namespace)
    return false;
  const SourceManager &SM = D->getASTContext().getSourceManager();
  FileID Id = SM.getFileID(SM.getExpansionLoc(D->getLocation()));
  OptionalFileEntryRef File = SM.getFileEntryRefForID(Id);
  return File && Id != SM.getMainFileID() &&
         Frameworks::isKnown(SM.getFileManager().getCanonicalName(*File));
}

bool launchcheck::isInFramework(const NamedDecl *D, StringRef Namespace,
                                ArrayRef<StringRef> Names) {
  return D && D->getIdentifier() && llvm::is_contained(Names, D->getName()) &&
         isInFramework(D, Namespace);
}

const CXXRecordDecl *launchcheck::classOf(QualType Type) {
  return Type.isNull() ? nullptr
                       : Type.getNonReferenceType()->getAsCXXRecordDecl();
}

const ClassTemplateSpecializationDecl *
launchcheck::findInstance(ArrayRef<TemplateArgument> Arguments,
                          StringRef Name) {
  for (const TemplateArgument &Argument : Arguments) {
    const ClassTemplateSpecializationDecl *Found = nullptr;
    if (Argument.getKind() == TemplateArgument::Pack)
      Found = findInstance(Argument.pack_elements(), Name);
    else if (Argument.getKind() == TemplateArgument::Type)
      Found = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          classOf(Argument.getAsType()));
    if (Found && Found->getName() != Name)
      Found = findInstance(Found->getTemplateArgs().asArray(), Name);
    if (Found)
      return Found;
  }
  return nullptr;
}
