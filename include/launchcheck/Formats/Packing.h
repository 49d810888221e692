//===- Packing.h - Values as bytes, for another process -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The bytes suit only the program that wrote them, and are no stored format. A
// record that is not trivially copyable lists its members in a function
// fields().
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_FORMATS_PACKING_H
#define LAUNCHCHECK_FORMATS_PACKING_H

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace launchcheck {
namespace packing {

template <typename T, typename = void> inline constexpr bool HasFields = false;
template <typename T>
inline constexpr bool
    HasFields<T, std::void_t<decltype(std::declval<T &>().fields())>> = true;

template <typename T, typename = void> inline constexpr bool IsSequence = false;
template <typename T>
inline constexpr bool
    IsSequence<T, std::void_t<decltype(std::declval<T &>().resize(0))>> = true;

template <typename T> inline constexpr bool IsOptional = false;
template <typename T> inline constexpr bool IsOptional<std::optional<T>> = true;

/// Calls \p Copy with the bytes of each number in \p Value, to read or to write
/// them.
template <typename T, typename Copier>
void transfer(T &Value, const Copier &Copy) {
  auto Each = [&](auto &...Parts) { (transfer(Parts, Copy), ...); };
  if constexpr (std::is_trivially_copyable_v<T>) {
    Copy(reinterpret_cast<char *>(&Value), sizeof(Value));
  } else if constexpr (HasFields<T>) {
    std::apply(Each, Value.fields());
  } else if constexpr (IsSequence<T>) {
    uint32_t Size = Value.size();
    Each(Size);
    Value.resize(Size);
    if constexpr (std::is_same_v<T, std::string>)
      Copy(Value.data(), Size);
    else
      std::for_each(Value.begin(), Value.end(), Each);
  } else if constexpr (IsOptional<T>) {
    bool IsSet = Value.has_value();
    Each(IsSet);
    if (IsSet)
      Each(Value ? *Value : Value.emplace());
  } else {
    std::apply(Each, Value);
  }
}

} // namespace packing

template <typename T> std::string pack(T Value) {
  std::string Bytes;
  packing::transfer(Value,
                    [&](char *Data, size_t Size) { Bytes.append(Data, Size); });
  return Bytes;
}

/// \p Bytes must come from pack.
template <typename T> T unpack(std::string_view Bytes) {
  T Value;
  packing::transfer(Value, [&](char *Data, size_t Size) {
    Bytes.remove_prefix(Bytes.copy(Data, Size));
  });
  return Value;
}

} // namespace launchcheck

#endif // LAUNCHCHECK_FORMATS_PACKING_H
