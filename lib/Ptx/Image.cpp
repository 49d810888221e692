//===- Image.cpp - The PTX in what a program loads ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bytes.h"
#include "Containers.h"
#include "launchcheck/Rules/Text.h"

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

std::map<std::string, uint32_t> ptx::countRegisters(std::string_view Image,
                                                    unsigned Device) {
  std::vector<Entry> Entries;
  if (!startsWith(Image, FatBinaryMagic) || readFatBinary(Image, Entries))
    return {};
  auto Rank = [](const Entry &E) {
    return std::pair(E.Architecture, E.Suffix == "a" ? 2 : E.Suffix.size());
  };
  const Entry *Best = nullptr;
  for (const Entry &Each : Entries)
    if (Each.Kind == Entry::Cubin && Each.runsOn(Device) &&
        (!Best || Rank(Each) > Rank(*Best)))
      Best = &Each;
  std::string Code;
  return Best && !Best->expand(Code) ? registersInCubin(Code)
                                     : std::map<std::string, uint32_t>();
}
