//===- Symbols.cpp - The names that files share ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/Symbols.h"
#include "Source/KernelFacts.h"
#include "Source/KnownFunctions.h"
#include "Source/Libraries.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace launchcheck;

const std::string &Symbols::of(const NamedDecl *D) {
  auto [It, IsNew] = Known.try_emplace(cast<NamedDecl>(D->getCanonicalDecl()));
  if (IsNew)
    It->second = (D->isExternallyVisible() ? "" : ":") +
                 (D->getMostRecentDecl()->hasAttr<CUDAGlobalAttr>()
                      ? kernelSymbol(cast<FunctionDecl>(D))
                      : Mangler.getName(D));
  return It->second;
}

std::string launchcheck::stepTo(const NamedDecl *Part) {
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Part))
    return std::to_string(Parameter->getFunctionScopeIndex()) + '/';
  if (const auto *Field = dyn_cast<FieldDecl>(Part))
    return (Field->getIdentifier()
                ? Field->getName().str()
                : '#' + std::to_string(Field->getFieldIndex())) +
           '/';
  // Two bases may differ only in their template arguments.
  return QualType(
             Part->getASTContext().getCanonicalTagType(cast<TagDecl>(Part)))
             .getAsString() +
         '/';
}

bool launchcheck::belongsToProject(const NamedDecl *D) {
  const auto *F = dyn_cast<FunctionDecl>(D);
  return !D->isInvalidDecl() && !D->isTemplated() &&
         D->getLocation().isValid() && !isInLibrary(D->getCanonicalDecl()) &&
         !(F && (F->getBuiltinID() || F->isImplicit())) && !isInToolkit(D);
}
