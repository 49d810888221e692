//===- Fix.cpp - Applying fix-its -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fix.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

using namespace launchcheck;

Failure launchcheck::applyEdits(const std::vector<Finding> &Findings,
                                unsigned &Count) {
  // Last first, so that no edit moves the place of another.
  std::map<std::string, std::map<unsigned, Edit, std::greater<>>> ByFile;
  // Hard links are one file, which gets each edit once.
  std::map<llvm::sys::fs::UniqueID, std::string> Names;
  for (const Finding &F : Findings) {
    for (const Edit &E : F.Edits) {
      llvm::sys::fs::UniqueID Id;
      if (std::error_code Error = llvm::sys::fs::getUniqueID(E.File, Id))
        return concat("cannot read '", E.File, "': ", Error.message());
      const std::string &File = Names.try_emplace(Id, E.File).first->second;
      // Files that share a kernel may each want a bound on it. The largest
      // wins.
      Edit &Kept = ByFile[File].try_emplace(E.Offset, E).first->second;
      if (llvm::StringRef(Kept.Text).compare_numeric(E.Text) < 0)
        Kept = E;
    }
  }
  for (const auto &[File, Edits] : ByFile) {
    // Offsets count a byte order mark, which readFile would drop.
    auto Buffer = llvm::MemoryBuffer::getFile(File);
    if (!Buffer)
      return concat("cannot read '", File, "': ", Buffer.getError().message());
    std::string Text = (*Buffer)->getBuffer().str();
    if (Edits.begin()->first > Text.size())
      return concat("'", File, "' changed while it was being checked");
    for (const auto &[Offset, E] : Edits)
      Text.replace(Offset, E.Length, E.Text);
    if (Failure F = replaceFile(File, Text))
      return F;
    Count += Edits.size();
  }
  return std::nullopt;
}
