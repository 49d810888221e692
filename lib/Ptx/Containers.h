//===- Containers.h - Fat binaries and cubins -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_CONTAINERS_H
#define LAUNCHCHECK_LIB_PTX_CONTAINERS_H

#include "launchcheck/Ptx/Image.h"

namespace launchcheck::ptx {

/// These take the start of an image of any kind, and give its size if it is of
/// theirs.
/// \{
std::optional<uint64_t> fatBinarySize(const char *Start);
std::optional<uint64_t> cubinSize(const char *Start);
/// \}

inline constexpr std::string_view FatBinaryMagic = "\x50\xED\x55\xBA";
inline constexpr std::string_view CubinMagic = "\177ELF";

Failure readFatBinary(std::string_view Image, Target For, Source &Out);

/// A cubin holds its PTX if it was built with -lineinfo.
Failure readCubin(std::string_view Image, Source &Out);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_CONTAINERS_H
