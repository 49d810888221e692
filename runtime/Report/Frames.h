//===- Frames.h - The calls that led to a launch --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_FRAMES_H
#define LAUNCHCHECK_RUNTIME_REPORT_FRAMES_H

#include "launchcheck/Formats/Finding.h"
#include <functional>

namespace launchcheck {

struct Frame {
  /// Has no line if there is no debug information.
  Place Where;
  std::string Function;
  std::string Module;
  uintptr_t Offset = 0;
  bool IsPython = false;
  /// For example "torch.nn.functional".
  std::string PythonModule;
  /// torch.compile has replaced this function's code, and so its lines.
  bool IsCompiled = false;
  /// The module is not the program itself.
  bool InSharedLibrary = false;
  bool InFrameworkNamespace = false;

  std::string_view pythonPackage() const {
    return std::string_view(PythonModule).substr(0, PythonModule.find('.'));
  }
};

struct Stack {
  /// Innermost first, from the caller of the launch machinery on.
  std::vector<Frame> Frames;
  /// Whether the machinery was that of a kernel launch.
  bool WithinLaunch = false;
  /// Whether one of NVIDIA's compute libraries made the call.
  bool WithinVendorLibrary = false;
};

/// \p KernelName identifies the wrapper that nvcc puts around each stub.
/// \p WithAllLines may run another program, and so is for findings alone.
Stack nativeStack(std::string_view KernelName, bool WithAllLines = false);

/// Whether this is a thread on which PyTorch runs backward().
bool isInBackwardPass();

/// Those of this thread, and then those that called backward() if it works for
/// them. It takes Python's lock, so the caller must hold none of ours.
std::vector<Frame> pythonFrames();

using FrameFilter = std::function<bool(const Frame &)>;

/// The place of the first of those that \p IsWanted takes, or an empty one. It
/// is for a valid launch, and soon gives up on that lock. Returns nothing if no
/// Python code has led here.
std::optional<Place> pythonPlace(const FrameFilter &IsWanted);

/// For one of those frames. A notebook's cell is in no file.
std::string pythonSourceLine(const Place &Where);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPORT_FRAMES_H
