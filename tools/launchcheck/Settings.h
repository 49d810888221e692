//===- Settings.h - What the options say ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_SETTINGS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_SETTINGS_H

#include "../report/Output.h"
#include "launchcheck/Analysis/Analysis.h"
#include "llvm/Support/GlobPattern.h"

namespace launchcheck {

enum class AdviceShown { Likely, All, None };

struct Exclusion {
  /// The folder that the pattern starts from.
  std::string Folder;
  /// The pattern refers to this.
  std::shared_ptr<const std::string> Text;
  llvm::GlobPattern Pattern;
};

struct Settings {
  /// These may differ from one source file to another.
  /// \{
  AnalysisOptions Analysis{RuleSet::defaults(), RuleSet::advice()};
  std::vector<std::string> ExtraFlags;
  std::vector<Exclusion> Excluded;
  /// \}

  OutputFormat Format = OutputFormat::Text;
  AdviceShown Advice = AdviceShown::Likely;
  Profile Runs;
  /// Those that were not given are empty.
  std::string Output, Database, CMakeTarget, Baseline, RegisterFile,
      NewBaseline, NewRegisters, NewDatabase, CacheFolder;
  unsigned Parallel = 0;
  bool Fixes = false, PrintsPatch = false, ExitsZero = false,
       MeasuresRegisters = false, ParsesAll = false, ListsErrors = false,
       UsesCache = true;

  /// Empty if there is to be no cache.
  std::string cacheFolder() const;
  /// \p File is a whole path.
  bool excludes(llvm::StringRef File) const;
};

/// An option of the command line, which a settings file may hold too.
struct Option {
  enum Forms : uint8_t {
    /// Its value is "true", "false", or empty for the first.
    Switch,
    Text,
    /// In a settings file it starts from that file's folder.
    Path,
    /// Such a path, or a switch.
    PathOrSwitch,
    /// A settings file may give its items as a sequence.
    CommaList
  };
  llvm::StringRef Name, ValueName, Help;
  Forms Form;
  Failure (*Set)(Settings &, llvm::StringRef Value);
  /// A settings file's sequence gives it once for each item.
  bool IsRepeatable = false;
  bool IsPerFile = false;
};

/// In the order in which they are applied.
llvm::ArrayRef<Option> allOptions();

/// One value that was given.
struct Assignment {
  const Option *Of;
  std::string Value;
  /// "FILE:LINE", or empty on the command line.
  std::string Where{};
};

[[nodiscard]] Failure applySettings(llvm::ArrayRef<Assignment> Given,
                                    Settings &To);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_SETTINGS_H
