//===- Language.h - A language that calls CUDA ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_FRAMES_LANGUAGE_H
#define LAUNCHCHECK_RUNTIME_FRAMES_LANGUAGE_H

#include "Frames/UserCode.h"
#include "launchcheck/Rules/PythonLibrary.h"
#include <chrono>

namespace launchcheck {

class Language {
public:
  /// What a line of the user's has called.
  struct Call {
    PythonLibrary Library;
    /// For example "in aten::cdist, during the backward pass".
    std::string Work;
  };

  /// The calls that led this thread here, innermost first. Empty if none is in
  /// this language, and nothing if its interpreter stayed busy for that long.
  virtual std::optional<std::vector<Frame>>
  frames(std::chrono::milliseconds Patience) const = 0;

  /// Leaves only the native frames that those calls have led to.
  virtual void dropInterpreter(std::vector<Frame> &Native) const = 0;

  /// \p Inner are the frames from a launch up to that line.
  virtual Call describe(const std::vector<Frame> & /*Inner*/,
                        std::string_view /*Symbol*/, UserCode &) const {
    return {};
  }

  /// For code that is in no file, such as a notebook's cell.
  virtual std::string sourceLine(const Place &) const { return ""; }

protected:
  ~Language() = default;
};

/// Each is null unless it is running in this process.
const Language *julia();
const Language *python();

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_FRAMES_LANGUAGE_H
