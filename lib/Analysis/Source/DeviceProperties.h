//===- DeviceProperties.h - What a program can ask of its device ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_DEVICEPROPERTIES_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_DEVICEPROPERTIES_H

#include "launchcheck/Rules/Device.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace launchcheck {

struct DeviceProperty {
  /// Its name in cudaDeviceProp.
  llvm::StringRef Field;
  /// The element of an array field, or -1.
  int Element;
  /// Its enumerator of cudaDeviceAttr.
  llvm::StringRef Attribute;
  /// Its value on every device of a known architecture. Null if they differ.
  uint64_t (*ValueOn)(const Device &);
  /// It is within these on every device. With none, all have the same value.
  std::optional<std::pair<uint64_t, uint64_t>> Bounds = std::nullopt;
};

llvm::ArrayRef<DeviceProperty> deviceProperties();

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_DEVICEPROPERTIES_H
