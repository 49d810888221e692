//===- Known.cpp - Whose function a declaration is ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/Known.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace launchcheck;
namespace path = llvm::sys::path;

bool launchcheck::isInSystemHeader(const Decl *D) {
  return D->getASTContext().getSourceManager().isInSystemHeader(
      D->getLocation());
}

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
  return (isInSystemHeader(D) &&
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
      (F->isDefined() && !isInSystemHeader(F->getDefinition())) ||
      !(F->getBuiltinID() || ((F->isExternC() || F->isInStdNamespace()) &&
                              isInSystemHeader(F->getCanonicalDecl()))))
    return "";
  StringRef Name = F->getName();
  Name.consume_front("__builtin_");
  return Name;
}

bool launchcheck::convertsInput(const FunctionDecl *F) {
  return llvm::is_contained({"atof", "atoi", "atol", "atoll", "getenv", "stod",
                             "stof", "stoi", "stol", "stoll", "stoul", "stoull",
                             "strtol", "strtoll", "strtoul", "strtoull"},
                            standardName(F));
}

bool launchcheck::isDim3(QualType Type) {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  return Record && Record->getIdentifier() && Record->getName() == "dim3" &&
         Record->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         path::filename(fileOf(Record)) == "vector_types.h";
}

static AttributeEffect effectOf(const Attr *A) {
  switch (A->getKind()) {
  case attr::AbiTag:
  case attr::AcquireCapability:
  case attr::Aligned:
  case attr::AlignValue:
  case attr::AllocAlign:
  case attr::AllocSize:
  case attr::AlwaysInline:
  case attr::AnalyzerNoReturn:
  case attr::Annotate:
  case attr::Artificial:
  case attr::Availability:
  case attr::Builtin:
  case attr::C11NoReturn:
  case attr::Cold:
  case attr::Const:
  case attr::ConstInit:
  case attr::Convergent:
  case attr::CUDAConstant:
  case attr::CUDADevice:
  case attr::CUDAHost:
  case attr::CUDAShared:
  case attr::CXX11NoReturn:
  case attr::Deprecated:
  case attr::DiagnoseIf:
  case attr::EnableIf:
  case attr::ExcludeFromExplicitInstantiation:
  case attr::Final:
  case attr::Flatten:
  case attr::Format:
  case attr::FormatArg:
  case attr::GNUInline:
  case attr::Hot:
  case attr::InferredNoReturn:
  case attr::InitPriority:
  case attr::InternalLinkage:
  case attr::Leaf:
  case attr::LifetimeBound:
  case attr::LocksExcluded:
  case attr::MinSize:
  case attr::Mode:
  case attr::NoDebug:
  case attr::NoDestroy:
  case attr::NoInline:
  case attr::NoInstrumentFunction:
  case attr::NonNull:
  case attr::NoReturn:
  case attr::NoSanitize:
  case attr::NoStackProtector:
  case attr::NoThreadSafetyAnalysis:
  case attr::NoThrow:
  case attr::OptimizeNone:
  case attr::Override:
  case attr::Pure:
  case attr::ReleaseCapability:
  case attr::RequiresCapability:
  case attr::Restrict:
  case attr::ReturnsNonNull:
  case attr::Suppress:
  case attr::Target:
  case attr::TLSModel:
  case attr::Uninitialized:
  case attr::Unused:
  case attr::Visibility:
  case attr::WarnUnusedResult:
    return AttributeEffect::None;
  case attr::Constructor:
  case attr::Destructor:
  case attr::Retain:
  case attr::Section:
  case attr::Used:
    return AttributeEffect::UsedUnseen;
  default:
    return AttributeEffect::Unknown;
  }
}

AttributeEffect launchcheck::effectOfAttributes(const Decl *D) {
  const auto *F = dyn_cast<FunctionDecl>(D);
  AttributeEffect Effect = F && F->isMultiVersion() ? AttributeEffect::Unknown
                                                    : AttributeEffect::None;
  for (const Attr *A : D->getMostRecentDecl()->attrs())
    Effect = std::max(Effect, effectOf(A));
  return Effect;
}
