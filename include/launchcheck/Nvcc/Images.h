//===- Images.h - The device code that a command makes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_NVCC_IMAGES_H
#define LAUNCHCHECK_NVCC_IMAGES_H

#include "launchcheck/Rules/Device.h"
#include "llvm/ADT/ArrayRef.h"

namespace launchcheck {

/// Machine code or PTX for one architecture.
struct Image {
  /// Which later devices can run it: all, or as the suffixes f and a say.
  enum class Reach { Portable, Family, Specific };

  /// The capability that the source is compiled for: 80 in compute_80.
  unsigned Source = 0;
  /// The capability that the image is for.
  unsigned Target = 0;
  Reach Features = Reach::Portable;
  bool IsPtx = false;

  /// Of "arch=compute_80,code=sm_86", \p Source is "compute_80" and \p Code is
  /// "sm_86". Nothing if either is no architecture.
  static std::optional<Image> parse(std::string_view Source,
                                    std::string_view Code);
};

/// The devices to check for. PTX of which no machine code is made stands for
/// every device that can run it.
std::vector<Device> devicesFor(llvm::ArrayRef<Image> Images);

/// The image that the driver would choose for \p D, or null.
const Image *imageFor(const Device &D, llvm::ArrayRef<Image> Images);

/// The flags that give a parse the architecture macros of \p Images: those of
/// the host side if \p Side is null.
std::vector<std::string> architectureMacros(llvm::ArrayRef<Image> Images,
                                            const Image *Side);

} // namespace launchcheck

#endif // LAUNCHCHECK_NVCC_IMAGES_H
