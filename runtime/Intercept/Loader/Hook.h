//===- Hook.h - A function of ours in place of CUDA's ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_HOOK_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_HOOK_H

#include <array>
#include <atomic>
#include <string_view>
#include <utility>
#include <vector>

namespace launchcheck {

struct Hook {
  /// As cuGetProcAddress knows it.
  std::string_view Name;
  /// What the exported symbol adds, such as "_v2_ptsz".
  std::string_view Suffix;
  /// The version of CUDA from which cuGetProcAddress gives this form.
  int Since;
  /// Returns what to call in place of a function, or null if it has no room.
  void *(*Wrap)(void *Real);
};

/// A handler takes the real function, and then that function's arguments.
template <auto Handler> class Wrapper;

template <typename Result, typename... Ts,
          Result (*Handler)(Result (*)(Ts...), Ts...)>
class Wrapper<Handler> {
public:
  static void *wrap(void *Real) {
    static constexpr auto Entries = entries(std::make_index_sequence<Copies>());
    for (size_t I = 0; I < Copies; ++I)
      if (void *Held = nullptr;
          Reals[I].compare_exchange_strong(Held, Real) || Held == Real)
        return reinterpret_cast<void *>(Entries[I]);
    return nullptr;
  }

private:
  /// A process can hold several CUDA runtimes, and the driver has more than one
  /// address for a function.
  static constexpr size_t Copies = 16;
  static inline std::atomic<void *> Reals[Copies];

  template <size_t I> static Result call(Ts... Arguments) {
    return Handler(reinterpret_cast<Result (*)(Ts...)>(
                       Reals[I].load(std::memory_order_relaxed)),
                   Arguments...);
  }

  template <size_t... Is>
  static constexpr auto entries(std::index_sequence<Is...>) {
    return std::array{&call<Is>...};
  }
};

template <auto Handler> inline constexpr auto Wrap = &Wrapper<Handler>::wrap;

/// Each is defined in the file of its name.
/// \{
std::vector<Hook> launchHooks();
std::vector<Hook> graphHooks();
std::vector<Hook> moduleHooks();
std::vector<Hook> cudartHooks();
/// \}

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_HOOK_H
