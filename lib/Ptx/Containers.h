//===- Containers.h - Fat binaries and cubins -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_CONTAINERS_H
#define LAUNCHCHECK_LIB_PTX_CONTAINERS_H

#include "launchcheck/Ptx/Image.h"
#include <map>

namespace launchcheck::ptx {

/// These take the start of an image of any kind, and give its size if it is of
/// theirs.
/// \{
std::optional<uint64_t> fatBinarySize(const char *Start);
std::optional<uint64_t> cubinSize(const char *Start);
/// \}

inline constexpr std::string_view FatBinaryMagic = "\x50\xED\x55\xBA";
inline constexpr std::string_view CubinMagic = "\177ELF";

/// The code of a fat binary for one target.
struct Entry {
  enum Kinds : uint16_t { Ptx = 1, Cubin = 2, LinkTimeIr = 8 };
  Kinds Kind;
  unsigned Architecture;
  /// "a" as in sm_90a, "f" as in sm_100f, or empty.
  std::string_view Suffix;
  /// For PTX, what ptxas is to be given.
  std::string_view Options;
  std::string_view Payload;
  uint64_t Flags, CompressedBytes, ExpandedBytes;

  bool runsOn(unsigned Device) const;
  [[nodiscard]] Failure expand(std::string &Out) const;
};

/// Fails at any kind of entry or any flag that is not known.
[[nodiscard]] Failure readFatBinary(std::string_view Image,
                                    std::vector<Entry> &Out);

/// What a cubin records of its making.
struct Cubin {
  /// The target of its PTX, less any suffix.
  unsigned Virtual = 0;
  unsigned Toolkit = 0;
  /// Only the newer ones have them.
  std::optional<std::string> Options;
  /// It holds its PTX if it was built with -lineinfo.
  std::string Ptx;
};

[[nodiscard]] Failure readCubin(std::string_view Image, Cubin &Out);

/// Of each function, by symbol. Empty if the cubin is malformed.
std::map<std::string, uint32_t> registersInCubin(std::string_view Image);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_CONTAINERS_H
