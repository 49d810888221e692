//===- Bytes.h - Reading binary records within bounds ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_BYTES_H
#define LAUNCHCHECK_LIB_PTX_BYTES_H

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace launchcheck::ptx {

inline std::optional<std::string_view> slice(std::string_view Bytes,
                                             uint64_t Offset, uint64_t Size) {
  if (Offset > Bytes.size() || Size > Bytes.size() - Offset)
    return std::nullopt;
  return Bytes.substr(Offset, Size);
}

/// \p Start need not be aligned.
template <typename T> T load(const void *Start) {
  T Record;
  std::memcpy(&Record, Start, sizeof(T));
  return Record;
}

template <typename T>
std::optional<T> recordAt(std::string_view Bytes, uint64_t Offset) {
  std::optional<std::string_view> Part = slice(Bytes, Offset, sizeof(T));
  return Part ? std::optional(load<T>(Part->data())) : std::nullopt;
}

inline std::string_view untilNull(std::string_view Text) {
  return Text.substr(0, Text.find('\0'));
}

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_BYTES_H
