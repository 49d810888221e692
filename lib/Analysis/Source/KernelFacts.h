//===- KernelFacts.h - What the source says of a kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_KERNELFACTS_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_KERNELFACTS_H

#include "launchcheck/Analysis/ArchDependence.h"
#include "launchcheck/Rules/Launch.h"
#include "clang/AST/Decl.h"

namespace launchcheck {

struct KernelFacts {
  const clang::FunctionDecl *Decl = nullptr;
  /// A declaration alone may lack the definition's attributes.
  bool IsDefined = false;
  std::optional<uint32_t> LaunchBound;
  std::optional<Extent> Cluster;
  /// From __block_size__, which only nvcc honours.
  std::optional<Extent> BlockSize;
  /// It runs only in clusters, whose size may be left to the launch.
  bool NeedsClusters = false;
  /// Whether all those, or their absence, are the same on every target.
  Varies Attributes = Varies::Never;

  /// The third argument of __launch_bounds__, and which parses can see it.
  std::optional<uint32_t> ClusterBound;
  Varies OfClusterBound = Varies::Never;

  /// The compiler drops shared variables that are never read, so the source
  /// gives two bounds. The upper one is unset if some code is out of sight.
  uint64_t LeastStaticShared = 0;
  std::optional<uint64_t> MostStaticShared;
  /// The part of the lower bound whose stores the optimiser cannot all forward
  /// to its loads, after which it would drop the variable.
  uint64_t SureStaticShared = 0;
  /// Whether the lower bound is the same on every target.
  Varies StaticShared = Varies::Never;
};

/// Reads the attributes only.
KernelFacts readKernelAttributes(const clang::FunctionDecl *Kernel,
                                 const ArchDependence &Arch);

/// Nothing if some code is out of sight, or may vary by target.
std::optional<uint64_t> mostStaticShared(const clang::FunctionDecl *Kernel,
                                         const ArchDependence &Arch);

/// Adds the static shared bytes, which takes a walk over all the device code.
void measureStaticShared(KernelFacts &Facts, const ArchDependence &Arch);

/// The kernel's name, with its template arguments, for a message.
std::string kernelName(const clang::FunctionDecl *Kernel);

/// The kernel's symbol in device code.
std::string kernelSymbol(const clang::FunctionDecl *Kernel);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_KERNELFACTS_H
