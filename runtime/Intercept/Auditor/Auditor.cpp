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

static struct {
  const char *Name, *Value;
} Variables[] = {{environment::Injected, nullptr},
                 {environment::Options, nullptr},
                 {environment::Status, nullptr}};

const char *auditor::variableAtStart(const char *Name) {
  for (const auto &Each : Variables)
    if (!std::strcmp(Each.Name, Name))
      return Each.Value;
  return nullptr;
}

void auditor::warnUnseen(const char *What, const char *Detail) {
  dprintf(STDERR_FILENO,
          "launchcheck: warning: %s%s, so some launches are not checked\n",
          What, Detail);
  const char *Path = variableAtStart(environment::Status);
  if (int File = Path ? open(Path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
      File >= 0) {
    dprintf(File, "%s\n", status::Unchecked);
    close(File);
  }
}

/// From this version of its interface on, the loader also shows the symbols
/// that it binds at once. That is glibc 2.35, and Red Hat's later 2.28.
static constexpr unsigned WithEagerBindings = 2;
static unsigned LoaderVersion;

static void watchReferences(const link_map &Object) {
  static bool HasWarned;
  if (LoaderVersion >= WithEagerBindings) {
    auditor::exposeDirectReferences(Object);
  } else if (!HasWarned && auditor::linksToCuda(Object)) {
    HasWarned = true;
    auditor::warnUnseen("a glibc before 2.35 may hide the calls to CUDA in ",
                        *Object.l_name ? Object.l_name : "the program");
  }
}

#define EXPORT extern "C" __attribute__((visibility("default")))

// NOLINTBEGIN(readability-identifier-naming)
EXPORT unsigned la_version(unsigned Offered) {
  for (auto &Each : Variables)
    if (const char *Value = std::getenv(Each.Name))
      Each.Value = strdup(Value);
  LoaderVersion = Offered < WithEagerBindings ? Offered : WithEagerBindings;
  return LoaderVersion;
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
    watchReferences(*Object);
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
