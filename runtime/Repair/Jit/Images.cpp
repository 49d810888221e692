//===- Images.cpp - The code that a program has loaded --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/Jit/Images.h"
#include "Driver/Context.h"
#include "Driver/Libraries.h"
#include "Driver/Lock.h"

using namespace launchcheck;

namespace {
struct LoadedModule {
  uint64_t ContextId;
  std::shared_ptr<Image> Code;
};

struct LoadedLibrary {
  std::shared_ptr<Image> Code;
  bool IsUsed = false;
};

struct Loaded {
  /// Also those of libraries, once a twin has needed them.
  std::map<const void *, LoadedModule> Modules;
  std::map<const void *, LoadedLibrary> Libraries;
};
} // namespace

/// The Lock guards it.
static Loaded &loaded() {
  static auto &All = *new Loaded;
  return All;
}

void launchcheck::noteModule(CUmodule Module, std::shared_ptr<Image> Code) {
  uint64_t Context = currentContextId();
  Lock Guard;
  if (Code)
    loaded().Modules[Module] = {Context, std::move(Code)};
  else
    loaded().Modules.erase(Module);
}

void launchcheck::noteLibrary(CUlibrary Library, std::shared_ptr<Image> Code) {
  Lock Guard;
  if (Code)
    loaded().Libraries[Library] = {std::move(Code)};
}

void launchcheck::noteLibraryUse(CUlibrary Library) {
  Lock Guard;
  if (auto It = loaded().Libraries.find(Library);
      It != loaded().Libraries.end())
    It->second.IsUsed = true;
}

static std::shared_ptr<Image> forget(const void *Handle) {
  Lock Guard;
  auto &[Modules, Libraries] = loaded();
  if (auto Module = Modules.extract(Handle))
    return Module.mapped().Code;
  auto Library = Libraries.extract(Handle);
  if (!Library)
    return nullptr;
  for (auto It = Modules.begin(); It != Modules.end();)
    It = It->second.Code == Library.mapped().Code ? Modules.erase(It)
                                                  : std::next(It);
  return Library.mapped().Code;
}

void launchcheck::noteUnload(const void *Handle) {
  std::shared_ptr<Image> Code = forget(Handle);
  if (!Code)
    return;
  std::lock_guard Guard(Code->Mutex);
  // Another context may be gone, and its twins with it. If not, they go when it
  // does.
  for (const auto &[Key, Kernel] : Code->Kernels)
    for (const auto &[Threads, Twin] : Kernel.Twins)
      if (Twin.Module && Key.first == currentContextId())
        driver()->cuModuleUnload(Twin.Module);
}

std::shared_ptr<Image> launchcheck::imageOf(const Facts &Kernel) {
  CUmodule Module;
  if (driver()->cuFuncGetModule(&Module, Kernel.Function))
    return nullptr;
  uint64_t Context = currentContextId();
  std::vector<std::pair<CUlibrary, std::shared_ptr<Image>>> Candidates;
  {
    Lock Guard;
    if (auto It = loaded().Modules.find(Module);
        It != loaded().Modules.end() && It->second.ContextId == Context)
      return It->second.Code;
    for (const auto &[Handle, Library] : loaded().Libraries)
      if (Library.IsUsed)
        Candidates.emplace_back(
            static_cast<CUlibrary>(const_cast<void *>(Handle)), Library.Code);
  }
  // Asking for a library's module loads it, so the name has to match first.
  for (const auto &[Library, Code] : Candidates) {
    CUkernel Named;
    CUmodule Own;
    if (!driver()->cuLibraryGetKernel(&Named, Library, Kernel.Symbol) &&
        !driver()->cuLibraryGetModule(&Own, Library) && Own == Module) {
      noteModule(Module, Code);
      return Code;
    }
  }
  return nullptr;
}

uint32_t launchcheck::registersOn(const Facts &Kernel, unsigned Capability) {
  std::shared_ptr<Image> Code = imageOf(Kernel);
  if (!Code || Code->Parts.empty())
    return 0;
  std::lock_guard Guard(Code->Mutex);
  auto [Counts, IsNew] = Code->Registers.try_emplace(Capability);
  if (IsNew)
    Counts->second = ptx::countRegisters(Code->Parts.front(), Capability);
  auto Own = Counts->second.find(Kernel.Symbol);
  return Own == Counts->second.end() ? 0 : Own->second;
}
