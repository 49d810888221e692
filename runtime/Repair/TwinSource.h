//===- TwinSource.h - Where twins come from -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_TWINSOURCE_H
#define LAUNCHCHECK_RUNTIME_REPAIR_TWINSOURCE_H

#include "Driver/Facts.h"
#include <atomic>
#include <memory>

namespace launchcheck {

/// In the order of preference, since fewer registers mean more spills.
enum class TwinKind {
  /// It has the registers that it likes.
  Plain,
  /// It is compiled for a block that is likely to be launched.
  Fitted,
  /// It is compiled for the largest block.
  Capped
};

/// The twins of one kernel. A source does no work until it is asked, and its
/// answers do not change.
class TwinSource {
public:
  virtual ~TwinSource() = default;

  /// Its MaxThreads is the largest block that it may run whole.
  virtual std::optional<Facts> find(TwinKind Kind) = 0;
  /// Whether there can be a plain twin, and its threads never meet.
  virtual bool canSplit() = 0;
  /// Whether its threads may wait for other blocks.
  virtual bool waits(const Facts &Twin) = 0;
  virtual bool asserts(const Facts &Twin) = 0;
  /// Why there is no twin, or none that can be split. This may be slow.
  virtual std::string whyMissing() = 0;
};

/// The twins that the plugin built into the kernel's module.
std::unique_ptr<TwinSource> builtTwinsOf(const Request &, const Facts &Kernel);

/// Those, or else twins from the kernel's PTX. It lives no longer than \p R.
std::unique_ptr<TwinSource> builtOrCompiledTwinsOf(const Request &R,
                                                   const Facts &Kernel);

/// Whether the plugin gave the kernel a twin, or a reason for having none.
bool isBuiltForRepair(const Facts &Kernel);

/// The hooks replace this, since they also know each kernel's PTX.
inline std::atomic<decltype(&builtTwinsOf)> FindTwins = builtTwinsOf;

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_TWINSOURCE_H
