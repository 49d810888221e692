//===- Auditor.cpp - The dynamic loader's audit interface -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Auditor/Auditor.h"
#include "Intercept/Loader/Protocol.h"
#include "Report/Environment.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

using namespace launchcheck;

namespace {
/// An object's cookie.
enum Role : uintptr_t { Program, Driver, Cudart, Cupti, Runtime, Foreign };
} // namespace

static Role roleOf(const char *Path) {
  const char *Slash = std::strrchr(Path, '/');
  auto IsNamed = [Name = Slash ? Slash + 1 : Path](const char *Prefix) {
    return !std::strncmp(Name, Prefix, std::strlen(Prefix));
  };
  // A wheel's copy of a library has a hash after a hyphen.
  return IsNamed("libcuda.so")                            ? Driver
         : IsNamed("libcudart.") || IsNamed("libcudart-") ? Cudart
         : IsNamed("libcupti")                            ? Cupti
         : IsNamed("liblaunchcheck_rt.so")                ? Runtime
                                                          : Program;
}

void auditor::warnUnseen(const char *What, const char *Detail) {
  dprintf(STDERR_FILENO,
          "launchcheck: warning: %s%s, so some launches are not checked\n",
          What, Detail);
  if (int File =
          StatusPath ? open(StatusPath, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
      File >= 0) {
    dprintf(File, "%s\n", status::Unchecked);
    close(File);
  }
}

static const char *copyVariable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? strdup(Value) : nullptr;
}

#define EXPORT extern "C" __attribute__((visibility("default")))

// NOLINTBEGIN(readability-identifier-naming)
EXPORT unsigned la_version(unsigned) {
  auditor::RuntimePath = copyVariable(environment::Injected);
  auditor::StatusPath = copyVariable(environment::Status);
  return LAV_CURRENT;
}

EXPORT unsigned la_objopen(link_map *Object, Lmid_t Namespace,
                           uintptr_t *Cookie) {
  Role Own = roleOf(Object->l_name);
  *Cookie = Namespace == LM_ID_BASE ? Own : Foreign;
  if (Namespace != LM_ID_BASE) {
    if (Own == Driver)
      auditor::warnUnseen(Object->l_name, " was loaded with dlmopen");
    return 0;
  }
  if (Own == Program)
    auditor::exposeDirectReferences(*Object);
  return Own == Program ? LA_FLG_BINDFROM : LA_FLG_BINDFROM | LA_FLG_BINDTO;
}

EXPORT uintptr_t la_symbind64(Elf64_Sym *Symbol, unsigned, uintptr_t *User,
                              uintptr_t *Definer, unsigned *,
                              const char *Name) {
  bool IsCuda = *Definer == Driver || *Definer == Cudart || *Definer == Cupti;
  // A tool's own calls are not the program's.
  bool IsProgram = *User == Program || (*User == Cudart && *Definer == Driver);
  if (!IsCuda || !IsProgram || !loader::mayBeHooked(Name))
    return Symbol->st_value;
  return reinterpret_cast<uintptr_t>(
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      auditor::thunkFor(Name, reinterpret_cast<void *>(Symbol->st_value)));
}
// NOLINTEND(readability-identifier-naming)
