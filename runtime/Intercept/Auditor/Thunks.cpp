//===- Thunks.cpp - Functions that load the runtime -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A symbol can be bound before any library is ready to run, so the runtime
// cannot be loaded then. A thunk takes only the arguments that travel in
// registers, and ends in a jump. It so leaves the others where they are, and
// no frame of its own for a stack trace to stop at.
//
//===----------------------------------------------------------------------===//

#include "Intercept/Auditor/Auditor.h"
#include "Intercept/Loader/Protocol.h"
#include <array>
#include <atomic>
#include <dlfcn.h>
#include <utility>

#ifndef __OPTIMIZE__
#error "the thunks need tail calls"
#endif

using namespace launchcheck;

#if defined(__x86_64__)
static constexpr size_t RegisterArguments = 6;
#elif defined(__aarch64__)
static constexpr size_t RegisterArguments = 8;
#endif

namespace {
struct Binding {
  /// It is written last, so whoever finds it also finds the name.
  std::atomic<void *> Real;
  std::atomic<void *> Target;
  char Name[64];
};
} // namespace

/// The driver has about 200 functions that may be hooked.
static constexpr size_t ThunkCount = 512;
static Binding Bindings[ThunkCount];

static loader::HookFunction *loadRuntime() {
  static std::atomic<loader::HookFunction *> Hook;
  static std::atomic<bool> HasFailed;
  if (Hook || HasFailed)
    return Hook;
  const char *Path = auditor::variableAtStart(environment::Injected);
  void *Library = Path ? dlmopen(LM_ID_BASE, Path, RTLD_LAZY) : nullptr;
  void *Found = Library ? dlsym(Library, loader::HookSymbol) : nullptr;
  if (Found)
    Hook = reinterpret_cast<loader::HookFunction *>(Found);
  else if (!HasFailed.exchange(true))
    auditor::warnUnseen("cannot load the runtime: ",
                        Path ? dlerror() : "its variable was unset");
  return Hook;
}

[[gnu::noinline]] static void *resolve(Binding &B) {
  loader::HookFunction *Hook = loadRuntime();
  return B.Target = Hook ? Hook(B.Name, B.Real, auditor::variableAtStart)
                         : B.Real.load();
}

template <size_t> using Word = uintptr_t;

template <size_t Index, size_t... Registers>
static uintptr_t thunk(Word<Registers>... Arguments) {
  void *Target = Bindings[Index].Target;
  return reinterpret_cast<uintptr_t (*)(Word<Registers>...)>(
      Target ? Target : resolve(Bindings[Index]))(Arguments...);
}

template <size_t Index, size_t... Registers>
static constexpr auto thunkAt(std::index_sequence<Registers...>) {
  return &thunk<Index, Registers...>;
}

template <size_t... Indices>
static constexpr auto makeThunks(std::index_sequence<Indices...>) {
  using Registers = std::make_index_sequence<RegisterArguments>;
  return std::array<decltype(thunkAt<0>(Registers())), sizeof...(Indices)>{
      thunkAt<Indices>(Registers())...};
}

void *auditor::thunkFor(const char *Name, void *Real) {
  static constexpr auto Thunks =
      makeThunks(std::make_index_sequence<ThunkCount>());
  static std::atomic<size_t> Used;
  size_t Index = 0;
  while (Index < ThunkCount && (Bindings[Index].Real != Real ||
                                std::strcmp(Bindings[Index].Name, Name) != 0))
    ++Index;
  if (Index == ThunkCount) {
    // No function that is hooked has so long a name.
    if (std::strlen(Name) >= sizeof(Binding::Name))
      return Real;
    Index = Used++;
    if (Index == ThunkCount)
      warnUnseen("too many copies of CUDA's functions are loaded, as of ",
                 Name);
    if (Index >= ThunkCount)
      return Real;
    std::memcpy(Bindings[Index].Name, Name, std::strlen(Name) + 1);
    Bindings[Index].Real = Real;
  }
  return reinterpret_cast<void *>(Thunks[Index]);
}
