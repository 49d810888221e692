//===- UserCode.cpp - Which frames are the user's own ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/UserCode.h"
#include "Driver/Lock.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

bool UserCode::isFramework(const std::string &File) {
  Lock Guard;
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
  return !containsAny(F.Module, {"/lib-dynload/", "/libpython"}) &&
         !startsWith(F.Module, "/usr/lib/") &&
         !(F.InSharedLibrary && isFramework(F.Module)) &&
         (F.Where.Line || !F.InFrameworkNamespace);
}

bool UserCode::holds(const Frame &F) {
  if (F.IsPython)
    return !contains(F.Where.File, "/lib/python") &&
           !startsWith(F.Where.File, "<frozen") && !isFramework(F.Where.File);
  return F.Where.Line && mayHold(F) && holdsSource(F.Where.File);
}
