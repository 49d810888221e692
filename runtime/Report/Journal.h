//===- Journal.h - Launch counts that outlive their process ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pool's workers are killed or leave by _exit, and never write their profile.
// Under launchcheck-run a process counts its launches in a mapped file, and
// launchcheck-run adds what is left of those files to the profile.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_JOURNAL_H
#define LAUNCHCHECK_RUNTIME_REPORT_JOURNAL_H

#include "launchcheck/Formats/Profile.h"
#include <memory>
#include <unordered_map>

namespace launchcheck {

class Journal {
public:
  /// Makes a file whose name starts with \p Prefix. Null on failure.
  static std::unique_ptr<Journal> create(const std::string &Prefix,
                                         const std::string &ProfilePath);
  /// Adds what the file at \p Path still holds to its profile.
  [[nodiscard]] static Failure recover(const std::string &Path);

  Journal(std::string Path, char *Memory)
      : Path(std::move(Path)), Memory(Memory) {}
  Journal(const Journal &) = delete;
  ~Journal();

  /// Returns false if there is no room.
  bool add(const KernelProfile &K, const Launch &L, bool Refused,
           const Place &Where);
  /// With \p Take, the counts become 0.
  void addCountsTo(Profile &Out, bool Take);
  /// Removes the file, once its counts are in the profile.
  void discard() const;

private:
  struct Record;

  std::string Path;
  /// The profile's path, then records, each followed by its symbol and file.
  char *Memory;
  size_t Used = 0;
  std::unordered_map<std::string, Record *> Known;
  /// The record in hand. Keeping its room saves each launch an allocation.
  std::string Bytes;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_JOURNAL_H
