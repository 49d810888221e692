//===- Frame.h - The calls that led to a launch ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_FRAMES_FRAME_H
#define LAUNCHCHECK_RUNTIME_FRAMES_FRAME_H

#include "launchcheck/Formats/Finding.h"
#include <string_view>

namespace launchcheck {

class Language;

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

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_FRAMES_FRAME_H
