//===- FrameworkDecls.h - What a framework declares -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_FRAMEWORKDECLS_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_FRAMEWORKDECLS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

namespace launchcheck {

/// Whether \p D is within \p Namespace, and in the files of a framework that we
/// know. Users have namesakes, and add to a framework's namespace.
bool isInFramework(const clang::Decl *D, llvm::StringRef Namespace);

/// The same, for a declaration with one of the \p Names. False for null.
bool isInFramework(const clang::NamedDecl *D, llvm::StringRef Namespace,
                   llvm::ArrayRef<llvm::StringRef> Names);

/// The class that \p Type is or refers to, or null.
const clang::CXXRecordDecl *classOf(clang::QualType Type);

/// Null unless \p Class itself declares such a member.
template <typename Kind>
const Kind *findMember(const clang::RecordDecl *Class, llvm::StringRef Name) {
  if (!Class || !Class->getDefinition())
    return nullptr;
  return Class->getDefinition()
      ->lookup(&Class->getASTContext().Idents.get(Name))
      .find_first<Kind>();
}

/// The first instance of the template \p Name in \p Arguments, at any depth.
const clang::ClassTemplateSpecializationDecl *
findInstance(llvm::ArrayRef<clang::TemplateArgument> Arguments,
             llvm::StringRef Name);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_FRAMEWORKDECLS_H
