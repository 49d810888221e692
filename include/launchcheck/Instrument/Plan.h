//===- Plan.h - What the analysis tells the passes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_INSTRUMENT_PLAN_H
#define LAUNCHCHECK_INSTRUMENT_PLAN_H

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include <map>
#include <string>

namespace launchcheck {

struct SiteRecord {
  std::string File;
  std::string SourceLine;
  unsigned Line = 0;
  unsigned Column = 0;
  unsigned LaunchBound = 0;
  bool Proved = false;
};

/// A debug location: a file, a line and a column.
using SiteKey = std::tuple<std::string, unsigned, unsigned>;

/// \p File is relative to \p Directory, unless it is absolute.
inline SiteKey siteKey(llvm::StringRef Directory, llvm::StringRef File,
                       unsigned Line, unsigned Column) {
  llvm::SmallString<128> Path(llvm::sys::path::is_absolute(File) ? ""
                                                                 : Directory);
  llvm::sys::path::append(Path, File);
  llvm::sys::path::remove_dots(Path);
  return {Path.str().str(), Line, Column};
}

struct TwinNeed {
  bool Any = true;
  /// Whether any block size may be short of registers.
  bool Capped = true;
  /// The largest block that is known to be launched, if that may be short of
  /// registers, or 0. A twin for it spills less than one for every block.
  unsigned FittedThreads = 0;
};

struct Plan {
  /// A launch that is not found here is checked at run time.
  std::map<SiteKey, SiteRecord> Sites;
  /// By the kernel's symbol.
  llvm::StringMap<TwinNeed> Twins;
  bool Repair = false;
  bool AllowCappedTwins = true;
  bool RelocatableDeviceCode = false;
  /// Locations were turned on only to find the sites.
  bool DropDebugInfo = false;
  /// The most bytes of parameters that a kernel may have.
  unsigned MaxParameterBytes = 4096;

  /// With -fgpu-rdc, Clang gives an internal kernel's symbol a suffix.
  TwinNeed needOf(llvm::StringRef Symbol) const {
    return Twins.lookup(Symbol.split("__intern__").first);
  }
};

} // namespace launchcheck

#endif // LAUNCHCHECK_INSTRUMENT_PLAN_H
