//===- KernelTable.h - What a file shows of its kernels -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_KERNELTABLE_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_KERNELTABLE_H

#include "Engine/Run.h"
#include "Source/KernelFacts.h"
#include "launchcheck/Analysis/Analysis.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace launchcheck {

/// The kernel whose address \p T is, or null.
const clang::FunctionDecl *asKernel(const Term *T);

/// Calls \p Visit with each kernel that \p T could be the address of.
void forEachKernel(const Term *T,
                   llvm::function_ref<void(const clang::FunctionDecl *)> Visit);

class KernelTable {
public:
  KernelTable(const FileContext &File, const Profile &Counts);

  const KernelFacts &facts(const clang::FunctionDecl *Kernel,
                           bool WithStaticShared);
  /// \p Kernel may be null.
  const std::string &name(const clang::FunctionDecl *Kernel);
  /// 0 if no count is on record.
  uint32_t registers(const clang::FunctionDecl *Kernel, const Device &Target);

  /// Takes in what a run did with kernels. The queries below are right only
  /// once every run has been noted.
  void note(const Run &R, bool IsMain);
  /// Whether every use of the kernel is in sight.
  bool isSealed(const clang::FunctionDecl *Kernel) const {
    return isSealed(Kernel, Escaped);
  }
  /// The same for the uses in this file.
  bool isUsedInSight(const clang::FunctionDecl *Kernel) const {
    return isUsedInSight(Kernel, Escaped);
  }
  bool keepsDefaultAttributes(const clang::FunctionDecl *Kernel) const;
  /// Whether this file may make the kernel require clusters as it runs.
  bool mayGainClusters(const clang::FunctionDecl *Kernel) const;
  /// The most dynamic bytes that any part of the file asks for.
  uint64_t largestOptIn(const clang::FunctionDecl *Kernel) const;
  /// The most dynamic bytes that were asked for before \p V, which is in \p R.
  /// Returns nothing if that is not known.
  std::optional<uint64_t> largestOptIn(const clang::FunctionDecl *Kernel,
                                       const Run &R, const Visit &V) const;

  /// If set, it gives that for the kernels which other files can opt in.
  std::function<std::optional<uint64_t>(const clang::FunctionDecl *)>
      OptInElsewhere;
  /// Code that no file has may make another opt-in for those.
  bool MayLackOptIns = false;

  UnseenFacts Unseen;

private:
  using DeclSet = llvm::DenseSet<const clang::NamedDecl *>;
  bool isSealed(const clang::FunctionDecl *Kernel, const DeclSet &Lost) const;
  bool isUsedInSight(const clang::FunctionDecl *Kernel,
                     const DeclSet &Lost) const;

  struct OptIn {
    /// UINT64_MAX if it is not known.
    uint64_t Bytes;
    /// Its place among the visits of main, which runs once, or 0.
    size_t VisitsBefore;
  };
  const FileContext &File;
  std::map<std::pair<const clang::FunctionDecl *, bool>, KernelFacts> Facts;
  /// A framework's kernel takes milliseconds to name.
  std::map<const clang::FunctionDecl *, std::string> Names;
  /// By demangled name, since nvcc and Clang mangle internal kernels
  /// differently.
  llvm::StringMap<std::map<unsigned, uint32_t>> Registers;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<OptIn>> OptIns;
  DeclSet Escaped, EscapedFromUser;
  llvm::DenseSet<const clang::FunctionDecl *> HandedOut;
  bool AllComplete = true;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_KERNELTABLE_H
