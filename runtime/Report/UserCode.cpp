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
  // Triton builds the last two in its cache.
  return !containsAny(F.Module, {"/lib-dynload/", "/libpython", "/libtorch",
                                 "/__triton_launcher", "/cuda_utils."}) &&
         !startsWith(F.Module, "/usr/lib/") &&
         !(F.InSharedLibrary && isFramework(F.Module)) &&
         (F.Where.Line || !F.InFrameworkNamespace);
}

bool UserCode::holdsPython(const Frame &F) {
  // The code that torch.compile writes is in a module of torch's. The others
  // may be installed from a checkout.
  for (const char *Package :
       {"cupy", "cupyx", "jax", "numba", "torch", "triton"})
    if (F.pythonPackage() == Package)
      return false;
  // Code with no file is generated, unless it was typed at a prompt.
  if (startsWith(F.Where.File, "<"))
    return F.PythonModule == "__main__" && !startsWith(F.Where.File, "<frozen");
  return !contains(F.Where.File, "/lib/python") &&
         !contains(F.Where.File, "/lib64/python") && !isFramework(F.Where.File);
}

bool UserCode::holds(const Frame &F) {
  if (F.IsPython)
    return !F.IsCompiled && holdsPython(F);
  return F.Where.Line && mayHold(F) && holdsSource(F.Where.File);
}
