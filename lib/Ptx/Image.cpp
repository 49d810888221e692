//===- Image.cpp - The PTX in what a program loads ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bytes.h"
#include "Containers.h"

using namespace launchcheck;
using namespace launchcheck::ptx;

namespace {
/// The toolkit's __fatBinC_Wrapper_t.
struct Wrapper {
  uint32_t Magic, Version;
  const void *Image;
  /// In version 2, the images of the linked objects, then null.
  const void *const *Objects;
};
} // namespace

std::string_view ptx::imageAt(const void *Start) {
  const char *Bytes = static_cast<const char *>(Start);
  std::optional<uint64_t> Size = fatBinarySize(Bytes);
  if (!Size)
    Size = cubinSize(Bytes);
  return Size ? std::string_view(Bytes, *Size) : Bytes;
}

bool ptx::isWrapper(const void *Start) {
  return !std::strncmp(static_cast<const char *>(Start), "\xB1\x43\x62\x46", 4);
}

std::vector<std::string_view> ptx::wrappedImages(const void *Start) {
  auto Record = load<Wrapper>(Start);
  std::vector<std::string_view> Images = {imageAt(Record.Image)};
  if (Record.Version == 2 && Record.Objects)
    for (const void *const *Object = Record.Objects; *Object; ++Object)
      Images.push_back(imageAt(*Object));
  return Images;
}
