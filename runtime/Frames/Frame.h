//===- Frame.h - The calls that led to a launch ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_FRAMES_FRAME_H
#define LAUNCHCHECK_RUNTIME_FRAMES_FRAME_H

#include "launchcheck/Formats/Finding.h"
#include "launchcheck/Rules/PythonLibrary.h"
#include <chrono>
#include <string_view>

namespace launchcheck {

class Language;
class UserCode;

struct Frame {
  /// Has no line if there is no debug information.
  Place Where;
  std::string Function;
  /// Null for native code, which alone has a module and an offset.
  const Language *Interpreter = nullptr;
  std::string Module;
  uintptr_t Offset = 0;
  /// The module is not the program itself.
  bool InSharedLibrary = false;
  /// Its namespace or its interpreter shows that it is not the user's.
  bool InLibrary = false;
  /// The interpreter's name for its module, as in "torch.nn.functional".
  std::string Scope;
  /// A compiler has replaced this function's code, and so its lines.
  bool IsCompiled = false;
};

/// Those of a return address, of which inlining makes several.
std::vector<Frame> framesAt(const void *Address);

/// Looks again for the lines of a module that has some, and lacks others. This
/// may run another program.
void addMissingLines(std::vector<Frame> &Frames);

struct Stack {
  /// Innermost first, from the caller of the launch machinery on.
  std::vector<Frame> Frames;
  /// Whether the machinery was that of a kernel launch.
  bool WithinLaunch = false;
  /// Whether one of NVIDIA's compute libraries made the call.
  bool WithinVendorLibrary = false;
};

/// This thread's, innermost first.
std::vector<void *> returnAddresses();

/// \p Symbol is the kernel's, and identifies the wrapper that nvcc puts around
/// its stub. \p WithAllLines is for findings alone.
Stack nativeStack(const std::string &Symbol = "", bool WithAllLines = false);

/// A language that calls CUDA.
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

#endif // LAUNCHCHECK_RUNTIME_FRAMES_FRAME_H
