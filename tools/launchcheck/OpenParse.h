//===- OpenParse.h - A parse that waits for its file ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_OPENPARSE_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_OPENPARSE_H

#include "Outline.h"
#include "ParseAction.h"

namespace launchcheck {

/// A parse that has read Clang's prelude and perhaps some headers, and waits
/// for its file. Each copy that fork() makes can go on with another one.
class OpenParse {
public:
  /// Calls \p Use with one for the flags of \p J, unless those have errors.
  static void open(const Job &J, llvm::function_ref<void(OpenParse &)> Use);

  /// Reads these too, the libraries with the \p Settings defined for that
  /// while. Returns false if they have errors, and it is then spent.
  virtual bool include(llvm::ArrayRef<Outline::Header> Headers,
                       const Outline::Macros &Settings) = 0;
  /// Only preprocesses the file, which spends it. Nothing if it has errors.
  virtual std::optional<Outline> outline(const std::string &File) = 0;
  /// Gives the tree to \p Use if it is sure to be the one that the file has by
  /// itself, and returns whether it was.
  virtual bool finish(const std::string &File, const Outline &Own,
                      TreeUser Use) = 0;

protected:
  ~OpenParse() = default;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_OPENPARSE_H
