//===- Attributes.cpp - What attributes mean to the analysis --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/Attributes.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace launchcheck;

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
