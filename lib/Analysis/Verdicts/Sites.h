//===- Sites.h - From the visits of a site to its verdict -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_SITES_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_SITES_H

#include "Verdicts/Proof.h"

namespace launchcheck {

/// A site is as bad as its worst visit, and proved only if all were seen.
class SiteTable {
public:
  explicit SiteTable(KernelTable &Kernels) : Kernels(Kernels) {}

  /// Returns false if the site has had too many visits to examine this one.
  bool admit(const Visit &V);
  void addProof(const Visit &V, const Proof &P);
  void addFault(const Visit &V, const Diagnosis &D);
  /// Some ways to reach the site were not seen.
  void giveUp(const LaunchSite &Site, llvm::StringRef Reason);

  bool wasVisited(const LaunchSite &Site) { return States[&Site].Visits; }
  /// The rules that need no further finding there.
  RuleSet reportedAt(const LaunchSite &Site) { return States[&Site].Reported; }

  /// Adds the verdict to \p Out, where all instantiations of a launch share
  /// one.
  void conclude(const LaunchSite &Site, std::vector<SiteVerdict> &Out);

  /// These are whole once every site is concluded.
  /// \{
  const auto &launchesByKernel() const { return Uses; }
  /// The launches at which an opt-in could lower the allowance.
  const auto &noOptInAt() const { return NoOptInAt; }
  /// \}

private:
  struct SiteState {
    SiteVerdict Summary;
    unsigned Visits = 0;
    uint64_t MostThreads = 0;
    /// 0 unless each visit's dynamic shared size is a constant.
    uint64_t LeastShared = UINT64_MAX;
    /// A size that is sure to be above the default allowance.
    uint64_t SharedAtFault = Device().DefaultSharedPerBlock;
    RuleSet Reported;
    llvm::SmallSetVector<const clang::FunctionDecl *, 1> Launched;
  };

  KernelTable &Kernels;
  llvm::DenseMap<const LaunchSite *, SiteState> States;
  llvm::DenseMap<clang::SourceLocation, size_t> ByPlace;
  llvm::MapVector<const clang::FunctionDecl *, KernelLaunches> Uses;
  llvm::DenseSet<clang::SourceLocation> NoOptInAt;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_SITES_H
