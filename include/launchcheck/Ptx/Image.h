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
#include <map>
#include <vector>

namespace launchcheck::ptx {

/// Ends a reason that does not hold for a twin from Clang.
inline constexpr const char *BuildWithClang =
    "build with launchcheck-clang++ --launchcheck=repair";

struct Target {
  /// Both are compute capabilities, such as 90. The second is what
  /// __CUDA_ARCH__ stood for in the kernel that runs.
  unsigned Device, Virtual;
  /// The driver was told to compile PTX even where it has a cubin.
  bool MayIgnoreCubins = false;
};

/// PTX that the running code may have been made from.
struct Source {
  std::string Text;
  /// What ptxas was given with it.
  std::string Options;
  /// For example 129 for CUDA 12.9, or 0 if the image does not say.
  unsigned Toolkit = 0;
};

/// What is known of the code that one image contributes to a program.
struct Origins {
  /// The code was made from one of these. Empty if one is not in the image.
  std::vector<Source> Candidates;
  /// If they are empty: why, and what would help.
  std::string Lack;
  /// If they are empty: the code itself.
  std::vector<std::string> Code;

  /// Whether code whose PTX is lacking may have a symbol of this name.
  bool mayHide(std::string_view Name) const;
};

/// The bytes of the image at \p Start, which the driver has accepted.
std::string_view imageAt(const void *Start);

/// Whether this is the record through which a compiled program names its fat
/// binary.
bool isWrapper(const void *Start);

/// A wrapper's own image, then those of the objects that it was linked from.
std::vector<std::string_view> wrappedImages(const void *Wrapper);

/// The registers of each kernel, by symbol, in the machine code that a device
/// of that capability would load from a fat binary. Empty if there is none, or
/// it is not understood.
std::map<std::string, uint32_t> countRegisters(std::string_view Image,
                                               unsigned Device);

/// Finds where the code that runs on \p For came from. \p Images are as
/// wrappedImages gives them. Another target's PTX has other __CUDA_ARCH__
/// branches, and does not count.
[[nodiscard]] Failure readOrigins(const std::vector<std::string_view> &Images,
                                  Target For, std::vector<Origins> &Out);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_PTX_IMAGE_H
