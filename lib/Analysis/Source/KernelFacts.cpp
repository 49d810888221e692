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

namespace {
/// Reads attributes' arguments, and notes how much they vary.
class AttributeReader {
public:
  AttributeReader(const FunctionDecl *Kernel, const ArchDependence &Arch,
                  KernelFacts &Facts)
      : Kernel(Kernel), Arch(Arch), Facts(Facts) {}

  void readBounds(const CUDALaunchBoundsAttr &Bounds) {
    Facts.LaunchBound = read(Bounds.getMaxThreads());
    Facts.ClusterBound =
        valueOf(Bounds.getMaxBlocks(), Kernel->getASTContext());
    if (Arch.mayBoundClusters() && Bounds.getMinBlocks())
      Facts.OfClusterBound = Varies::BetweenTargets;
  }

  /// Clang leaves this attribute out of its PTX, but nvcc honours it.
  void readCluster(const CUDAClusterDimsAttr &Dims) {
    if (std::optional<uint32_t> X = read(Dims.getX()))
      Facts.Cluster = Extent{*X, read(Dims.getY()).value_or(1),
                             read(Dims.getZ()).value_or(1)};
  }

  /// nvcc_dialect.h keeps in annotations what Clang would drop.
  void readAnnotation(const AnnotateAttr &Note) {
    ArrayRef<Expr *> Arguments(Note.args_begin(), Note.args_end());
    StringRef Name = Note.getAnnotation();
    if (Name == "launchcheck.cluster_dims") {
      Facts.NeedsClusters = true;
    } else if (Name == "launchcheck.launch_bounds") {
      Facts.ClusterBound =
          Arguments.size() == 3 ? read(Arguments[2]) : std::nullopt;
      Facts.OfClusterBound = Varies::Never;
    } else if (Name == "launchcheck.block_size" && Arguments.size() >= 3) {
      Facts.NeedsClusters = true;
      Facts.BlockSize = readExtent(Arguments);
      if (Arguments.size() == 6)
        Facts.Cluster = readExtent(Arguments.drop_front(3));
    }
  }

private:
  std::optional<uint32_t> read(const Expr *E) {
    if (E) {
      // Libraries choose their bounds by target, through layers of templates.
      bool InLibrary = isInLibrary(Kernel);
      bool IsPlain = isa<IntegerLiteral, SubstNonTypeTemplateParmExpr>(
                         E->IgnoreParenImpCasts()) ||
                     isa<SubstNonTypeTemplateParmExpr>(E->IgnoreImpCasts());
      Facts.Attributes = std::max(
          Facts.Attributes, InLibrary && !IsPlain ? Varies::BetweenTargets
                                                  : Arch.ofValue(E, Kernel));
    }
    return valueOf(E, Kernel->getASTContext());
  }

  std::optional<Extent> readExtent(ArrayRef<Expr *> Axes) {
    Extent Sizes;
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Sizes[Axis] = read(Axes[Axis]).value_or(0);
    return volume(Sizes) ? std::optional(Sizes) : std::nullopt;
  }

  const FunctionDecl *Kernel;
  const ArchDependence &Arch;
  KernelFacts &Facts;
};
} // namespace

KernelFacts launchcheck::readKernelAttributes(const FunctionDecl *Kernel,
                                              const ArchDependence &Arch) {
  KernelFacts Facts;
  Facts.IsDefined = Kernel->hasBody(Facts.Decl);
  if (!Facts.IsDefined)
    Facts.Decl = Kernel->getMostRecentDecl();
  AttributeReader Reader(Kernel, Arch, Facts);
  if (const auto *Bounds = Facts.Decl->getAttr<CUDALaunchBoundsAttr>())
    Reader.readBounds(*Bounds);
  if (const auto *Dims = Facts.Decl->getAttr<CUDAClusterDimsAttr>())
    Reader.readCluster(*Dims);
  for (const AnnotateAttr *Note : Facts.Decl->specific_attrs<AnnotateAttr>())
    Reader.readAnnotation(*Note);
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
