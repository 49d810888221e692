//===- Destructors.cpp - The objects that a call has yet to destroy -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Destructors.h"
#include "Engine/Machine.h"
#include "Source/Callees.h"

using namespace clang;
using namespace launchcheck;

static bool hasOwnDestructor(QualType Type);

/// Whether a library's class may own or call the program's, as a unique_ptr or
/// a scope guard does.
static bool mayRunOwnCode(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::any_of(Argument.pack_elements(), mayRunOwnCode);
  if (Argument.getKind() != TemplateArgument::Type)
    return false;
  QualType Type = Argument.getAsType();
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition())
    return Type->isFunctionType() || Type->isFunctionPointerType();
  // A class may hold a container of itself.
  return isInLibrary(Record)
             ? hasOwnDestructor(Type)
             : !Record->hasTrivialDestructor() ||
                   llvm::any_of(Record->decls(), [](const Decl *D) {
                     return D->getAsFunction() &&
                            D->getAsFunction()->getOverloadedOperator() ==
                                OO_Call;
                   });
}

/// Whether destroying it may run code outside the system headers.
static bool hasOwnDestructor(QualType Type) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor())
    return false;
  if (isInLibrary(Record)) {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
    return Instance &&
           llvm::any_of(Instance->getTemplateArgs().asArray(), mayRunOwnCode);
  }
  const CXXDestructorDecl *Destructor = Record->getDestructor();
  return (Destructor && Destructor->isUserProvided() && Destructor->hasBody() &&
          !Destructor->hasTrivialBody()) ||
         llvm::any_of(Record->bases(),
                      [](const CXXBaseSpecifier &Base) {
                        return hasOwnDestructor(Base.getType());
                      }) ||
         llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
           return hasOwnDestructor(Field->getType());
         });
}

void Destructors::expect(Machine &M, const Term *Address, QualType Type) {
  M.Store.exposeContents(
      M.S, Address, M.File.Models.traits(Type->getAsCXXRecordDecl()).IsOwner);
  Any = true;
  if (hasOwnDestructor(Type))
    MayEndProgram.push_back(mayNotReturn(
        Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl()->getDestructor(),
        /*Always=*/false));
}

void Destructors::applyEffects(Machine &M, unsigned Mark) const {
  auto Ending = llvm::drop_begin(MayEndProgram, std::min(Mark, mark()));
  if (!Ending.empty())
    M.invalidateAll();
  if (llvm::is_contained(Ending, true))
    M.assumeUnknownCondition();
}

void Destructors::run(Machine &M, unsigned Mark) {
  applyEffects(M, Mark);
  MayEndProgram.resize(Mark);
}

void Destructors::runForJump(Machine &M) const {
  if (Any)
    M.forgetOutside();
  applyEffects(M, 0);
}
