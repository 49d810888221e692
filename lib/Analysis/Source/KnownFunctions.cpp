//===- KnownFunctions.cpp - Whose function a declaration is ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/KnownFunctions.h"
#include "Source/Libraries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace launchcheck;
namespace path = llvm::sys::path;

static StringRef fileOf(const Decl *D) {
  const SourceManager &SM = D->getASTContext().getSourceManager();
  OptionalFileEntryRef File = SM.getFileEntryRefForID(
      SM.getFileID(SM.getExpansionLoc(D->getLocation())));
  return File ? SM.getFileManager().getCanonicalName(*File) : "";
}

/// The folder of the header that declares CUDA's error codes, or empty.
static StringRef toolkitFolder(const ASTContext &Context) {
  for (StringRef Name : {"cudaError", "cudaError_enum"})
    for (const NamedDecl *D :
         Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name)))
      if (isa<EnumDecl>(D) && llvm::is_contained({"driver_types.h", "cuda.h"},
                                                 path::filename(fileOf(D))))
        return path::parent_path(fileOf(D));
  return "";
}

bool launchcheck::isInToolkit(const Decl *D) {
  StringRef File = fileOf(D), Folder = toolkitFolder(D->getASTContext());
  return (isInLibrary(D) &&
          path::filename(File).starts_with("__clang_cuda_")) ||
         (!Folder.empty() && File.consume_front(Folder) &&
          File.starts_with("/"));
}

StringRef launchcheck::cudaName(const FunctionDecl *F) {
  StringRef Name = F && F->getIdentifier() ? F->getName() : "", Rest = Name;
  if (!(Rest.consume_front("cuda") || Rest.consume_front("cu")) ||
      Rest.empty() || !isUppercase(Rest.front()))
    return "";
  // A C function that is defined elsewhere is the one that links by that name.
  if (const FunctionDecl *Definition = F->getDefinition();
      Definition || !F->isExternC()) {
    const Decl *Home = Definition ? Definition : F->getCanonicalDecl();
    if (!llvm::is_contained({"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h",
                             "cuda_device_runtime_api.h"},
                            path::filename(fileOf(Home))) ||
        !isInToolkit(Home))
      return "";
  }
  Name.consume_back("_ptsz");
  Name.consume_back("_v2");
  return Name;
}

StringRef launchcheck::standardName(const FunctionDecl *F) {
  if (!F || !F->getIdentifier() ||
      (F->isDefined() && !isInLibrary(F->getDefinition())) ||
      !(F->getBuiltinID() || ((F->isExternC() || F->isInStdNamespace()) &&
                              isInLibrary(F->getCanonicalDecl()))))
    return "";
  StringRef Name = F->getName();
  Name.consume_front("__builtin_");
  return Name;
}

bool launchcheck::isFromPrimaryTemplate(const CXXRecordDecl *Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  return Instance && !Instance->isExplicitSpecialization() &&
         isa<ClassTemplateDecl *>(Instance->getSpecializedTemplateOrPartial());
}

StringRef launchcheck::standardClassName(const CXXRecordDecl *Class) {
  if (!Class || !Class->isInStdNamespace() || !Class->getIdentifier())
    return "";
  // The program may specialise the library's templates for its own types.
  return isa<ClassTemplateSpecializationDecl>(Class) &&
                 !isFromPrimaryTemplate(Class) &&
                 !isInLibrary(Class->getDefinitionOrSelf())
             ? ""
             : Class->getName();
}

bool launchcheck::convertsInput(const FunctionDecl *F) {
  return llvm::is_contained({"atof", "atoi", "atol", "atoll", "getenv", "stod",
                             "stof", "stoi", "stol", "stoll", "stoul", "stoull",
                             "strtol", "strtoll", "strtoul", "strtoull"},
                            standardName(F));
}

bool launchcheck::readsLastError(const FunctionDecl *F) {
  return llvm::is_contained({"cudaGetLastError", "cudaPeekAtLastError"},
                            cudaName(F));
}

bool launchcheck::isDim3(QualType Type) {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  return Record && Record->getIdentifier() && Record->getName() == "dim3" &&
         Record->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         path::filename(fileOf(Record)) == "vector_types.h";
}

const EnumConstantDecl *
launchcheck::findEnumerator(QualType Type, std::optional<uint64_t> Value) {
  if (const EnumDecl *Enum = Type->getAsEnumDecl(); Enum && Value)
    for (const EnumConstantDecl *Enumerator : Enum->enumerators())
      if (Enumerator->getInitVal().getExtValue() == int64_t(*Value))
        return Enumerator;
  return nullptr;
}

StringRef launchcheck::enumeratorName(QualType Type,
                                      std::optional<uint64_t> Value) {
  const EnumConstantDecl *Enumerator = findEnumerator(Type, Value);
  return Enumerator ? Enumerator->getName() : "";
}
