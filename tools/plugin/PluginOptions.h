//===- PluginOptions.h - The plugin's arguments ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_PLUGIN_PLUGINOPTIONS_H
#define LAUNCHCHECK_TOOLS_PLUGIN_PLUGINOPTIONS_H

#include "launchcheck/Analysis/Analysis.h"
#include "launchcheck/Formats/File.h"

namespace launchcheck {

struct PluginOptions {
  /// With no targets, those of the build are meant.
  AnalysisOptions Analysis;
  bool FindingsAreErrors = false;
  bool Remarks = false;
  bool Instrument = false;
  bool InstrumentProved = false;
  bool Repair = false;
  bool CappedTwins = true;

  [[nodiscard]] Failure set(llvm::StringRef Argument);
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_PLUGIN_PLUGINOPTIONS_H
