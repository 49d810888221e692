//===- UserCode.cpp - Which frames are the user's own ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Frames/UserCode.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

bool UserCode::isFramework(const std::string &File) {
  auto [It, IsNew] = Known.try_emplace(File);
  if (IsNew)
    It->second = Others.hold(File);
  return It->second;
}

bool UserCode::holdsSource(const std::string &File) {
  // Debug information does not say which headers were the system's.
  return !containsAny(File, {"/usr/include/", "/include/c++/", "/include/cccl/",
                             "/include/cuda/", "/include/crt/", "/sysdeps/",
                             "/csu/", "/nptl/"}) &&
         !startsWith(File, "/rustc/") && !isFramework(File);
}

bool UserCode::mayHold(const Frame &F) {
  // Triton builds the last two in its cache.
  return !containsAny(F.Module, {"/lib-dynload/", "/libpython", "/libtorch",
                                 "/__triton_launcher", "/cuda_utils."}) &&
         !startsWith(F.Module, "/usr/lib/") &&
         !(F.InSharedLibrary && isFramework(F.Module)) &&
         (F.Where.Line || !F.InLibrary);
}

bool UserCode::holds(const Frame &F) {
  if (F.Interpreter)
    return !F.InLibrary &&
           (startsWith(F.Where.File, "<") || !isFramework(F.Where.File));
  return F.Where.Line && mayHold(F) && holdsSource(F.Where.File);
}
