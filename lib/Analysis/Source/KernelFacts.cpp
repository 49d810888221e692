//===- KernelFacts.cpp - What the source says of a kernel -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/KernelFacts.h"
#include "Source/Libraries.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Wording.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"

using namespace clang;
using namespace launchcheck;

static std::optional<uint32_t> valueOf(const Expr *E,
                                       const ASTContext &Context) {
  std::optional<llvm::APSInt> Value = E && !E->isValueDependent()
                                          ? E->getIntegerConstantExpr(Context)
                                          : std::nullopt;
  return Value && Value->isStrictlyPositive()
             ? std::optional<uint32_t>(Value->getLimitedValue(UINT32_MAX))
             : std::nullopt;
}

KernelFacts launchcheck::readKernelAttributes(const FunctionDecl *Kernel,
                                              const ArchDependence &Arch) {
  const ASTContext &Context = Kernel->getASTContext();
  KernelFacts Facts;
  Facts.IsDefined = Kernel->hasBody(Facts.Decl);
  if (!Facts.IsDefined)
    Facts.Decl = Kernel->getMostRecentDecl();
  auto Read = [&](const Expr *E) {
    if (E) {
      // Libraries choose their bounds by target, through layers of templates.
      bool InLibrary = isInLibrary(Kernel);
      bool IsPlain = isa<IntegerLiteral, SubstNonTypeTemplateParmExpr>(
                         E->IgnoreParenImpCasts()) ||
                     isa<SubstNonTypeTemplateParmExpr>(E->IgnoreImpCasts());
      Facts.Attributes = std::max(Facts.Attributes, InLibrary && !IsPlain
                                                        ? Varies::BetweenTargets
                                                        : Arch.ofValue(E));
    }
    return valueOf(E, Context);
  };
  if (const auto *Bounds = Facts.Decl->getAttr<CUDALaunchBoundsAttr>())
    Facts.LaunchBound = Read(Bounds->getMaxThreads());
  // Clang leaves this attribute out of its PTX, but nvcc honours it.
  if (const auto *Dims = Facts.Decl->getAttr<CUDAClusterDimsAttr>())
    if (std::optional<uint32_t> X = Read(Dims->getX()))
      Facts.Cluster = Extent{*X, Read(Dims->getY()).value_or(1),
                             Read(Dims->getZ()).value_or(1)};
  // nvcc_dialect.h keeps in annotations what Clang would drop.
  for (const AnnotateAttr *Note : Facts.Decl->specific_attrs<AnnotateAttr>()) {
    ArrayRef<Expr *> Arguments(Note->args_begin(), Note->args_end());
    auto ReadExtent = [&](unsigned First) -> std::optional<Extent> {
      Extent Sizes;
      for (unsigned Axis = 0; Axis < 3; ++Axis)
        Sizes[Axis] = Read(Arguments[First + Axis]).value_or(0);
      return volume(Sizes) ? std::optional(Sizes) : std::nullopt;
    };
    StringRef Name = Note->getAnnotation();
    Facts.NeedsClusters |=
        Name == "launchcheck.cluster_dims" || Name == "launchcheck.block_size";
    if (Name == "launchcheck.launch_bounds" && Arguments.size() == 3)
      Facts.ClusterBound = Read(Arguments[2]);
    if (Name == "launchcheck.block_size" && Arguments.size() >= 3)
      Facts.BlockSize = ReadExtent(0);
    if (Name == "launchcheck.block_size" && Arguments.size() == 6)
      Facts.Cluster = ReadExtent(3);
  }
  const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern();
  for (const FunctionDecl *Declaration :
       (Pattern ? Pattern : Kernel)->redecls())
    Facts.Attributes = std::max(Facts.Attributes, Arch.ofHeader(Declaration));
  // It changes what a launch's own sizes mean, which all parses must agree on.
  if (Facts.BlockSize && Facts.Attributes != Varies::Never) {
    Facts.BlockSize.reset();
    Facts.Cluster.reset();
  }
  return Facts;
}

std::string launchcheck::kernelName(const FunctionDecl *Kernel) {
  if (Kernel->hasAttr<CUDAGlobalAttr>() && !Kernel->isInvalidDecl())
    if (auto Known = frameworkKernelName(demangle(kernelSymbol(Kernel))))
      return *Known;
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Kernel->getNameForDiagnostic(
      Stream, Kernel->getASTContext().getPrintingPolicy(), /*Qualified=*/false);
  return shortenName(Name + "()");
}

std::string launchcheck::kernelSymbol(const FunctionDecl *Kernel) {
  std::unique_ptr<MangleContext> Mangler(
      Kernel->getASTContext().createMangleContext());
  if (!Mangler->shouldMangleDeclName(Kernel))
    return Kernel->getNameAsString();
  std::string Symbol;
  llvm::raw_string_ostream Stream(Symbol);
  Mangler->mangleName(GlobalDecl(Kernel, KernelReferenceKind::Kernel), Stream);
  return Symbol;
}
