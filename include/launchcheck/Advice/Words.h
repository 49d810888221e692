//===- Words.h - What a name suggests -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A name may order advice, or lower a warning to a remark. It never hides a
// finding, and no other file looks into a name of the user's.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ADVICE_WORDS_H
#define LAUNCHCHECK_ADVICE_WORDS_H

#include <string_view>

namespace launchcheck {

enum class Hint {
  /// It tells devices apart, or holds a limit.
  Device,
  /// It is a choice of the launch's shape.
  Setting,
  /// It is fixed by a model, and seldom large or 0.
  Dimension,
  /// It grows with the data.
  Count,
  /// It tells whether a container is empty.
  Emptiness,
  /// It reads the last error.
  ErrorCheck
};

/// Whether a word of \p Name is one of those for \p Kind. Words end at
/// punctuation, at digits and before capitals, and may have a plural's "s".
bool suggests(std::string_view Name, Hint Kind);

} // namespace launchcheck

#endif // LAUNCHCHECK_ADVICE_WORDS_H
