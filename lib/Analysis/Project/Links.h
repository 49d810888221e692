//===- Links.h - The summaries, by symbol ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_LINKS_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_LINKS_H

#include "Project/Summary.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

namespace launchcheck {

/// A part of a summary, with the summary that its nodes are in.
template <typename T> struct InFile {
  const summary::File *File;
  const T *Item;

  const T *operator->() const { return Item; }
};

/// Calls that lead to a function: the call to it, then the one to that caller.
using CallChain = std::vector<InFile<summary::Call>>;

/// Each answer holds only if every file that names the symbol has been added,
/// so this remembers what it was asked.
class Links {
public:
  const summary::File &add(summary::File New);
  /// A file names this identifier, and has no summary or only a partial one.
  void distrust(llvm::StringRef Identifier);
  /// From now on, each file that has an identifier in Asked is added.
  void markComplete(bool AllAreWhole);

  struct Questions {
    llvm::StringSet<> Symbols;
    bool AreAboutAllFiles = false;
    uint64_t Time = 0;
  };
  /// The questions that \p Work asks.
  Questions record(llvm::function_ref<void()> Work);
  bool stillHold(const Questions &Earlier) const;

  /// Nothing unless it has exactly one, and nothing writes it.
  std::optional<InFile<summary::Definition>>
  definitionOf(llvm::StringRef Symbol);

  bool isDefined(llvm::StringRef Symbol);
  /// Null unless exactly one file has the kernel's.
  const Footprint *footprintOf(llvm::StringRef Symbol);
  struct Callers {
    std::vector<InFile<summary::Call>> Calls;
    bool AreAll = false;
  };
  Callers callersOf(InFile<summary::Function> F);

  /// The most that the files so far allow the kernel, if all its uses are
  /// known.
  std::optional<uint64_t> largestOptIn(llvm::StringRef Symbol);

  /// These have all files preprocessed, so ask only if it matters. The second
  /// is whether what no file does is not done at all.
  bool hasReadAllFiles() {
    WantsAllFiles = Recorded.AreAboutAllFiles = true;
    return HasAllFiles;
  }
  bool seesEverything();

  /// The identifiers that have been asked about.
  llvm::StringSet<> Asked;
  /// An answer would have rested on what no file does.
  bool WantsAllFiles = false;
  /// No more files will be added, so a new question gets no answer.
  bool IsClosed = false;

private:
  struct Entry {
    std::string Identifier;
    llvm::SmallVector<InFile<summary::Definition>, 1> Definitions;
    std::vector<InFile<summary::Call>> Calls;
    llvm::SmallVector<const Footprint *, 1> Footprints;
    uint64_t LargestOptIn = 0;
    bool IsUnaccounted = false;
    uint64_t LastChange = 0;
  };
  Entry &change(llvm::StringRef Symbol);

  /// Null if the question cannot be answered.
  const Entry *ask(llvm::StringRef Symbol);

  std::deque<summary::File> Files;
  llvm::StringMap<Entry> Entries;
  llvm::StringSet<> Merged, Distrusted;
  bool HasAllFiles = false, AllAreWhole = false;
  Questions Recorded;
  /// Counts the changes.
  uint64_t Now = 0, LastChangeOfAll = 0;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_LINKS_H
