//===- SiteEmitter.h - The static record of each launch site --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_INSTRUMENT_HOST_SITEEMITTER_H
#define LAUNCHCHECK_LIB_INSTRUMENT_HOST_SITEEMITTER_H

#include "launchcheck/Instrument/Plan.h"
#include "llvm/IR/Module.h"

namespace launchcheck {

/// Emits the structures of Runtime/Interface.h.
class SiteEmitter {
public:
  SiteEmitter(llvm::Module &M, const Plan &P) : M(M), ThePlan(P) {}

  /// The record for a call, from the plan or else from its debug location.
  SiteRecord recordFor(const llvm::Instruction &Call) const;

  llvm::Constant *emit(const SiteRecord &Record, uint32_t Flags);

  /// Completes the module's record and registers it, if there is any site.
  void finish();

private:
  llvm::Constant *string(llvm::StringRef Text);
  llvm::Constant *moduleRecord();

  llvm::Module &M;
  const Plan &ThePlan;
  llvm::GlobalVariable *Owner = nullptr;
  llvm::StringMap<llvm::Constant *> Strings;
  bool UsesRuntimeApi = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_INSTRUMENT_HOST_SITEEMITTER_H
