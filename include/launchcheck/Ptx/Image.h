//===- Image.h - The PTX in what a program loads --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An image is a fat binary, a cubin or PTX text. NVIDIA does not document the
// first, so every size in it is checked, and what is odd is a failure.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_PTX_IMAGE_H
#define LAUNCHCHECK_PTX_IMAGE_H

#include "launchcheck/Formats/File.h"
#include <cstdint>
#include <vector>

namespace launchcheck::ptx {

/// Both are compute capabilities, such as 90.
struct Target {
  unsigned Device;
  /// What __CUDA_ARCH__ stood for in the code that runs.
  unsigned Virtual;
};

struct Source {
  /// Empty if the image has no PTX of the code that runs.
  std::string Text;
  /// What ptxas was given with it.
  std::string Options;
  /// If there is no text: the cubin that runs, or another target's PTX.
  std::string Code;
  /// The target whose PTX was wanted, such as "90a".
  std::string Wanted;
  bool InFatBinary = false;
  /// Its code is in a form that we cannot read, such as that for -dlto.
  bool IsOpaque = false;

  /// Whether code for which there is no text may have a symbol of this name.
  bool mayHide(std::string_view Name) const;
};

/// The bytes of the image at \p Start, which the driver has accepted.
std::string_view imageAt(const void *Start);

/// Whether this is the record through which a compiled program names its fat
/// binary.
bool isWrapper(const void *Start);

/// A wrapper's own image, then those of the objects that it was linked from.
std::vector<std::string_view> wrappedImages(const void *Wrapper);

/// Finds the PTX of the code that runs on \p For. Another target's PTX has
/// other __CUDA_ARCH__ branches, and does not count.
[[nodiscard]] Failure readSource(std::string_view Image, Target For,
                                 Source &Out);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_PTX_IMAGE_H
