//===- Images.cpp - The code that a program has loaded --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/Jit/Images.h"
#include "Driver/Context.h"

using namespace launchcheck;

namespace {
struct LoadedModule {
  uint64_t ContextId;
  std::shared_ptr<Image> Code;
};

struct Loaded {
  /// Also those of libraries, once a twin has needed them.
  std::map<const void *, LoadedModule> Modules;
  std::map<CUlibrary, std::shared_ptr<Image>> Libraries;
};
} // namespace

static Loaded &loaded() {
  static auto &All = *new Loaded;
  return All;
}

void launchcheck::noteModule(CUmodule Module, std::shared_ptr<Image> Code) {
  uint64_t Context = currentContextId();
  if (Code)
    loaded().Modules[Module] = {Context, std::move(Code)};
  else
    loaded().Modules.erase(Module);
}

void launchcheck::noteLibrary(CUlibrary Library, std::shared_ptr<Image> Code) {
  if (Code)
    loaded().Libraries[Library] = std::move(Code);
}

void launchcheck::noteLibraryUse(CUlibrary Library) {
  if (auto It = loaded().Libraries.find(Library);
      It != loaded().Libraries.end())
    It->second->IsUsed = true;
}

static std::shared_ptr<Image> forget(void *Handle) {
  auto &[Modules, Libraries] = loaded();
  if (auto Module = Modules.extract(Handle))
    return Module.mapped().Code;
  auto Library = Libraries.extract(static_cast<CUlibrary>(Handle));
  if (!Library)
    return nullptr;
  for (auto It = Modules.begin(); It != Modules.end();)
    It =
        It->second.Code == Library.mapped() ? Modules.erase(It) : std::next(It);
  return Library.mapped();
}

void launchcheck::noteUnload(void *Handle) {
  std::shared_ptr<Image> Code = forget(Handle);
  if (!Code)
    return;
  // Another context may be gone, and its twins with it. If not, they go when it
  // does.
  std::vector<CUmodule> Twins;
  for (const auto &[Key, Kernel] : Code->Kernels)
    for (const auto &[Threads, Twin] : Kernel.Twins)
      if (Twin.Module && Key.first == currentContextId())
        Twins.push_back(Twin.Module);
  for (CUmodule Each : Twins)
    stepAside([&] { driver()->cuModuleUnload(Each); });
}

std::shared_ptr<Image> launchcheck::imageOf(const Facts &Kernel) {
  CUmodule Module;
  if (driver()->cuFuncGetModule(&Module, Kernel.Function))
    return nullptr;
  uint64_t Context = currentContextId();
  if (auto It = loaded().Modules.find(Module);
      It != loaded().Modules.end() && It->second.ContextId == Context)
    return It->second.Code;
  // No library can go meanwhile, since noteUnload comes first. Asking for a
  // library's module loads it, so the name has to match.
  for (const auto &[Handle, Library] : loaded().Libraries) {
    CUkernel Named;
    CUmodule Own;
    if (Library->IsUsed &&
        !driver()->cuLibraryGetKernel(&Named, Handle, Kernel.Symbol) &&
        !driver()->cuLibraryGetModule(&Own, Handle) && Own == Module) {
      noteModule(Module, Library);
      return Library;
    }
  }
  return nullptr;
}

uint32_t launchcheck::registersOn(const Facts &Kernel, unsigned Capability) {
  std::shared_ptr<Image> Code = imageOf(Kernel);
  if (!Code || Code->Parts.empty())
    return 0;
  auto [Counts, IsNew] = Code->Registers.try_emplace(Capability);
  if (IsNew)
    Counts->second = ptx::countRegisters(Code->Parts.front(), Capability);
  auto Own = Counts->second.find(Kernel.Symbol);
  return Own == Counts->second.end() ? 0 : Own->second;
}
