//===- Arguments.cpp - A launch's arguments, for its twin -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/Arguments.h"
#include "Driver/Libraries.h"

using namespace launchcheck;

bool launchcheck::listArguments(const Request &R, CUfunction Kernel,
                                size_t Count, std::vector<void *> &Out) {
  char *Buffer = nullptr;
  const size_t *Bytes = nullptr;
  for (void **Item = R.Extra; Item && *Item != CU_LAUNCH_PARAM_END; Item += 2) {
    if (*Item == CU_LAUNCH_PARAM_BUFFER_POINTER)
      Buffer = static_cast<char *>(Item[1]);
    else if (*Item == CU_LAUNCH_PARAM_BUFFER_SIZE)
      Bytes = static_cast<size_t *>(Item[1]);
    else
      return false;
  }
  if (!Count)
    return true;
  if (R.Arguments) {
    Out.assign(R.Arguments, R.Arguments + Count);
    return !Buffer;
  }
  for (size_t I = 0; I < Count; ++I) {
    size_t Offset, Size;
    if (!Buffer || !Bytes ||
        driver()->cuFuncGetParamInfo(Kernel, I, &Offset, &Size) ||
        Offset + Size > *Bytes)
      return false;
    Out.push_back(Buffer + Offset);
  }
  return true;
}
