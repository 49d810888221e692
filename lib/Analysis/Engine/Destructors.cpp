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
             ? hasOwnDestructor(Type) || hasSpecializedCall(Record)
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

/// Whether destroying it ends the program: on any path of its own destructor,
/// or with \p Always on the straight one. What it owns counts only in that way,
/// since a container or a pointer may be empty.
static bool endsProgram(QualType Type, bool Always, unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor() ||
      Depth == Deepest)
    return false;
  if (mayNotReturn(Record->getDestructor(), Always))
    return true;
  auto Ends = [&](QualType Part) {
    return endsProgram(Part, /*Always=*/true, Depth + 1);
  };
  if (isInLibrary(Record)) {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
    return Instance &&
           llvm::any_of(Instance->getTemplateArgs().asArray(),
                        [&](const TemplateArgument &Each) {
                          return Each.getKind() == TemplateArgument::Type &&
                                 Ends(Each.getAsType());
                        });
  }
  return llvm::any_of(Record->bases(),
                      [&](const CXXBaseSpecifier &Base) {
                        return Ends(Base.getType());
                      }) ||
         llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
           return Ends(Field->getType());
         });
}

void Destructors::add(QualType Type, bool MayBeAbsent) {
  Any = true;
  if (hasOwnDestructor(Type))
    MayEndProgram.push_back(endsProgram(Type, /*Always=*/MayBeAbsent));
}

void Destructors::expect(Machine &M, const Term *Address, QualType Type) {
  M.Store.exposeContents(
      M.S, Address, M.File.Models.traits(Type->getAsCXXRecordDecl()).IsOwner);
  add(Type);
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

void Destructors::runNow(Machine &M, QualType Type, bool MayBeAbsent) {
  Destructors Only;
  Only.add(Type, MayBeAbsent);
  Only.runForJump(M);
}
