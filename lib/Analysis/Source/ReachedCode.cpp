//===- ReachedCode.cpp - All that a function may run ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/ReachedCode.h"

using namespace clang;
using namespace launchcheck;

bool ReachedCode::walk(const FunctionDecl *F) {
  addFunction(F);
  return drain();
}

bool ReachedCode::walk(const Stmt *S, const FunctionDecl *Within) {
  Work.emplace_back(S, Within);
  return drain();
}

bool ReachedCode::drain() {
  constexpr unsigned Budget = 200000;
  for (unsigned Steps = 0; !Work.empty() && Steps < Budget; ++Steps) {
    const Stmt *S;
    std::tie(S, Current) = Work.pop_back_val();
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S) || !visit(S, Current))
      continue;
    addCalls(S);
    for (const Stmt *Child : S->children())
      add(Child);
  }
  return Work.empty();
}

void ReachedCode::add(const Stmt *S) { Work.emplace_back(S, Current); }

void ReachedCode::addFunction(const FunctionDecl *F) {
  const FunctionDecl *Definition = nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
  if (!F || !F->hasBody(Definition) || (Method && Method->isVirtual())) {
    miss(F);
    return;
  }
  if (!Entered.insert(Definition).second)
    return;
  enter(Definition);
  Work.emplace_back(Definition->getBody(), Definition);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Work.emplace_back(Initializer->getInit(), Definition);
}

void ReachedCode::addDestructor(QualType Type) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor() ||
      !Destroyed.insert(Record).second)
    return;
  if (const CXXDestructorDecl *Destructor = Record->getDestructor())
    addFunction(Destructor);
  for (const CXXBaseSpecifier &Base : Record->bases())
    addDestructor(Base.getType());
  for (const FieldDecl *Field : Record->fields())
    addDestructor(Field->getType());
}

void ReachedCode::addDeclared(const VarDecl *V) {
  declare(V);
  addDestructor(V->getType());
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(V))
    for (const BindingDecl *Binding : Decomposition->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        add(Holder->getInit());
}

void ReachedCode::addCalls(const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S);
      E && E->isPRValue() && !E->getType().isNull())
    addDestructor(E->getType());
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || !isa<CUDAKernelCallExpr>(Call))
      addFunction(Callee);
    if (const auto *Destructor = dyn_cast_or_null<CXXDestructorDecl>(Callee))
      addDestructor(Destructor->getFunctionObjectParameterType());
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    addFunction(Construct->getConstructor());
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S)) {
    addFunction(Inherited->getConstructor());
  } else if (const auto *New = dyn_cast<CXXNewExpr>(S)) {
    addFunction(New->getOperatorNew());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(S)) {
    addFunction(Delete->getOperatorDelete());
    if (!Delete->isTypeDependent() && !Delete->getDestroyedType().isNull())
      addDestructor(Delete->getDestroyedType());
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S)) {
    add(Argument->getExpr());
  } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S)) {
    add(Member->getExpr());
  } else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(S)) {
    add(Opaque->getSourceExpr());
  } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
    add(List->getArrayFiller());
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        addDeclared(V);
  }
}

std::string launchcheck::assemblyText(const GCCAsmStmt *Asm,
                                      const ASTContext &AST) {
  // In the host's assembly, braces and bars choose a dialect.
  std::string Text = Asm->generateAsmString(AST);
  for (size_t At = 0; (At = Text.find('$', At)) != Text.npos; ++At)
    if (size_t Escape = StringRef("(|)$").find(Text[At + 1]); Escape < 4)
      Text.replace(At, 2, 1, "{|}$"[Escape]);
  return Text;
}
