//===- Hook.h - A function that takes the place of CUDA's -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_HOOKS_HOOK_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_HOOKS_HOOK_H

#include "Check/Checker.h"
#include "Check/Profiling.h"
#include "Driver/Context.h"
#include "Driver/Facts.h"
#include "Host/LoadedFiles.h"
#include "Intercept/Watch.h"
#include "launchcheck/Rules/Text.h"
#include <array>
#include <cudaTypedefs.h>

namespace launchcheck {

/// A row of Hooks.def.
struct Hook {
  std::string_view Name;
  const char *Symbol;
  int Since;
  /// Returns what to call in place of a function, or null if it has no room.
  void *(*Wrap)(void *Real);
};

#define LAUNCHCHECK_HOOK(Name, Suffix, Since, ...)                             \
  {#Name, #Name #Suffix, Since, &Wrapper<__VA_ARGS__>::wrap},

/// Each is defined in the file of its name.
std::vector<Hook> startHooks(), launchHooks(), graphHooks(), moduleHooks(),
    cudartHooks();

/// A handler takes the real function, and then that function's arguments.
template <auto Handler> class Wrapper;

template <typename Result, typename... Ts,
          Result (*Handler)(Result (*)(Ts...), Ts...)>
class Wrapper<Handler> {
public:
  static void *wrap(void *Real) {
    static constexpr auto Entries = entries(std::make_index_sequence<Copies>());
    for (size_t I = 0; I < Copies; ++I)
      if (void *Held = nullptr, *Ours = reinterpret_cast<void *>(Entries[I]);
          Real == Ours || Reals[I].compare_exchange_strong(Held, Real) ||
          Held == Real)
        return Ours;
    return nullptr;
  }

private:
  /// A process can hold several CUDA runtimes, and the driver has more than one
  /// address for a function.
  static constexpr size_t Copies = 16;
  static inline std::atomic<void *> Reals[Copies];

  static auto real(size_t I) {
    return reinterpret_cast<Result (*)(Ts...)>(
        Reals[I].load(std::memory_order_relaxed));
  }
  template <size_t I> static Result call(Ts... Arguments) {
    return Handler(real(I), Arguments...);
  }
  /// A launch, which has many arguments, should take one frame, on the page of
  /// hot code.
  template <size_t I>
  [[gnu::hot, gnu::flatten]] static Result callHot(Ts... Arguments) {
    return Handler(real(I), Arguments...);
  }
  template <size_t... Is>
  static constexpr auto entries(std::index_sequence<Is...>) {
    return std::array{
        (Is < 2 && sizeof...(Ts) > 5 ? &callHot<Is> : &call<Is>)...};
  }
};

/// For a launch that the driver has answered.
inline CUresult record(const Request &R, CUresult Result) {
  if (Hot.Profiles)
    recordLaunch(R, contextId(R), Result);
  return Result;
}

inline CUresult refused(const Request &R, CUresult Result) {
  afterRefusal(R, record(R, Result));
  return Result;
}

/// Does all that \c pass leaves. \p Result is unset if the launch is not made.
CUresult passSlowly(const Request &R, Callback<CUresult> Make,
                    std::optional<CUresult> Result);

/// It takes values, so that a valid launch need not keep them in memory.
template <auto Read, typename... Ts>
[[gnu::cold, gnu::noinline]] CUresult passSlowly(std::optional<CUresult> Result,
                                                 CUresult (*Real)(Ts...),
                                                 Ts... Arguments) {
  return passSlowly(
      Read(Arguments...), [&] { return Real(Arguments...); }, Result);
}

/// Checks and makes one launch. \p Read gives its Request, and is not called
/// for a valid launch unless an option needs it. A correction can follow a
/// refusal, but that takes time, and invalidates a capture.
template <auto Read, typename... Ts>
[[gnu::always_inline]] inline CUresult pass(CUresult (*Real)(Ts...),
                                            Ts... Arguments) {
  const void *Handle = std::get<CUfunction>(std::tuple(Arguments...));
  if (Hot.JudgesValid ||
      (Hot.Corrects && (Captures > 0 || lastCorrected(Handle) == Handle)))
    return passSlowly<Read>(std::nullopt, Real, Arguments...);
  CUresult Result = Real(Arguments...);
  if (Result)
    return passSlowly<Read>(Result, Real, Arguments...);
  return Hot.Profiles ? record(Read(Arguments...), Result) : Result;
}

/// The stream that a function with or without the suffix _ptsz means.
template <bool PerThread> CUstream streamFor(CUstream Given) {
  return PerThread && !Given ? CU_STREAM_PER_THREAD : Given;
}

/// For a launch whose first argument is its configuration.
template <bool PerThread, typename... Ts> Request readConfig(Ts... Arguments) {
  Request R = makeRequest(Arguments...);
  R.Stream = streamFor<PerThread>(R.Stream);
  return R;
}

template <typename... Ts> void warnUnchecked(const Ts &...Parts) {
  slowPath([&] { Session::get().warnUnchecked(concat(Parts...)); });
}

/// Calls \p Visit with each symbol that a loaded file takes from another, and
/// the place where it keeps the address.
void forEachImport(const std::function<void(const char *, void **)> &Visit);

/// Has every use of a key of \p Replacements, past or future, get its value.
/// Returns false if the system forbids that. It calls the loader.
bool rebind(const std::map<void *, void *> &Replacements);

/// Lookup.cpp has these, for the slow path.
/// \{

/// Returns false if that was done before.
bool gatherHooks();
/// Hooks the loaded libraries that have \p Name in their paths. Returns one for
/// which the system forbids that.
Failure hookLibraries(std::string_view Name);
/// \}

/// Start.cpp has these.
/// \{
void noteLookup(std::string_view Function, int Version);
void hookCudart();
/// Starts a watch that ends when a profiler asks for CUPTI.
[[nodiscard]] Failure watchBesideHooks(Watched What);
/// \}

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_HOOKS_HOOK_H
