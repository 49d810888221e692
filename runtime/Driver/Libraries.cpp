//===- Libraries.cpp - The driver and CUPTI, loaded on demand -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Libraries.h"
#include "Host/LoadedFiles.h"
#include "launchcheck/Rules/Text.h"
#include <cstdlib>
#include <dlfcn.h>

using namespace launchcheck;

// The extra expansion picks up the versioned names that cuda.h defines.
#define STRINGIFY(Name) #Name
#define RESOLVE(Name) Complete &= resolve(Library, STRINGIFY(Name), Table.Name);

[[gnu::noinline]] static const Driver *loadDriver() {
  Driver Table;
  void *Library = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!Library)
    return nullptr;
  if (void *Hook; resolve(Library, "__launchcheck_hook", Hook))
    Library = dlopen(RealDriver, RTLD_LAZY);
  bool Complete = true;
  LAUNCHCHECK_DRIVER_FUNCTIONS(RESOLVE)
  resolve(Library, "cuCtxRecordEvent", Table.cuCtxRecordEvent);
  resolve(Library, "cuLogsDumpToMemory", Table.cuLogsDumpToMemory);
  return Complete && !Table.cuDriverGetVersion(&Table.Version)
             ? new Driver(Table)
             : nullptr;
}

/// Each ends in a slash, but for an empty one that stands for the library path.
static std::vector<std::string> cuptiFolders() {
  std::vector<std::string> Folders;
  // PyTorch will use whichever copy is loaded first, so its own has to win.
  if (const char *Path = std::getenv("LAUNCHCHECK_CUPTI_PATH"))
    for (std::string_view Folder : splitList(Path, ':'))
      Folders.push_back(concat(Folder, '/'));
  if (const char *Prefix = std::getenv("CONDA_PREFIX"))
    Folders.push_back(concat(Prefix, "/lib/"));
  Folders.emplace_back();
  const char *Home = std::getenv("CUDA_HOME");
  for (const char *Folder : {"/lib64/", "/lib/", "/extras/CUPTI/lib64/"})
    Folders.push_back(concat(Home ? Home : "/usr/local/cuda", Folder));
  return Folders;
}

static void *openCupti() {
  std::vector<const char *> Names = {"libcupti.so.13", "libcupti.so.12"};
  // CUPTI 13 loads with an older driver too, and then cannot start.
  if (driver() && driver()->Version < Cuda13)
    Names.erase(Names.begin());
  // Two copies of CUPTI in one process would not know of each other.
  for (const char *Name : Names)
    if (void *Library = dlopen(Name, RTLD_LAZY | RTLD_NOLOAD))
      return Library;
  for (const std::string &Folder : cuptiFolders())
    for (const char *Name : Names)
      if (void *Library = dlopen((Folder + Name).c_str(), RTLD_LAZY))
        return Library;
  return nullptr;
}

static const Cupti *loadCupti() {
  Cupti Table;
  void *Library = openCupti();
  if (!Library)
    return nullptr;
  bool Complete = true;
  LAUNCHCHECK_CUPTI_FUNCTIONS(RESOLVE)
  return Complete ? new Cupti(Table) : nullptr;
}

[[gnu::hot]] const Driver *launchcheck::driver() {
  return findOnce<loadDriver>();
}

const Cupti *launchcheck::cupti() { return findOnce<loadCupti>(); }

const char *launchcheck::driverPath() {
  return fileAt(reinterpret_cast<void *>(driver()->cuCtxGetCurrent))->Path;
}
