//===- ReachedCode.h - All that a function may run ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_REACHEDCODE_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_REACHEDCODE_H

#include "clang/AST/ExprCXX.h"

namespace launchcheck {

/// Walks code and all that it calls, constructs and destroys, each once. It
/// does not enter the kernels that are launched.
class ReachedCode {
public:
  virtual ~ReachedCode() = default;

  /// Each returns false if there is too much code.
  /// \{
  bool walk(const clang::FunctionDecl *F);
  bool walk(const clang::Stmt *S, const clang::FunctionDecl *Within);
  /// \}

protected:
  /// Returns whether to go on to its parts and its callee.
  virtual bool visit(const clang::Stmt *S,
                     const clang::FunctionDecl *Within) = 0;
  /// \p F has no body here, or is virtual. It is null for an indirect call.
  virtual void miss(const clang::FunctionDecl *F) = 0;
  virtual void enter(const clang::FunctionDecl *) {}
  virtual void declare(const clang::VarDecl *) {}

private:
  bool drain();
  void add(const clang::Stmt *S);
  void addFunction(const clang::FunctionDecl *F);
  void addDestructor(clang::QualType Type);
  void addDeclared(const clang::VarDecl *V);
  void addCalls(const clang::Stmt *S);

  const clang::FunctionDecl *Current = nullptr;
  llvm::SmallVector<std::pair<const clang::Stmt *, const clang::FunctionDecl *>>
      Work;
  llvm::SmallPtrSet<const clang::FunctionDecl *, 16> Entered;
  llvm::SmallPtrSet<const clang::CXXRecordDecl *, 8> Destroyed;
};

/// Its text, with its operands as LLVM IR for the device spells them.
std::string assemblyText(const clang::GCCAsmStmt *Asm,
                         const clang::ASTContext &AST);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_REACHEDCODE_H
