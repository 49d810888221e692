//===- Summary.cpp - What one file tells the others -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/Summary.h"
#include "llvm/ADT/STLExtras.h"

using namespace launchcheck;

template <typename T> using HasFields = decltype(std::declval<T &>().fields());
template <typename T> using HasResize = decltype(std::declval<T &>().resize(0));

/// Calls \p Copy with the bytes of each number in \p Value, to read or to write
/// them.
template <typename T>
static void transfer(T &Value, llvm::function_ref<void(char *, size_t)> Copy) {
  auto Each = [&](auto &...Parts) { (transfer(Parts, Copy), ...); };
  if constexpr (std::is_scalar_v<T>) {
    Copy(reinterpret_cast<char *>(&Value), sizeof(Value));
  } else if constexpr (llvm::is_detected<HasFields, T>::value) {
    std::apply(Each, Value.fields());
  } else if constexpr (llvm::is_detected<HasResize, T>::value) {
    uint32_t Size = Value.size();
    Each(Size);
    Value.resize(Size);
    llvm::for_each(Value, Each);
  } else {
    std::apply(Each, Value);
  }
}

std::string summary::pack(File F) {
  std::string Bytes;
  transfer(F, [&](char *Data, size_t Size) { Bytes.append(Data, Size); });
  return Bytes;
}

summary::File summary::unpack(std::string_view Bytes) {
  File F;
  transfer(F, [&](char *Data, size_t Size) {
    Bytes.remove_prefix(Bytes.copy(Data, Size));
  });
  return F;
}
