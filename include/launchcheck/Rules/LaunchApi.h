//===- LaunchApi.h - The ways to launch a kernel --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_LAUNCHAPI_H
#define LAUNCHCHECK_RULES_LAUNCHAPI_H

#include "launchcheck/Rules/Text.h"

namespace launchcheck {

/// How a call passes a launch's configuration.
enum class LaunchForm {
  /// k<<<grid, block, shared>>>()
  Chevrons,
  /// (kernel, grid, block, arguments, shared, stream)
  Runtime,
  /// (cudaLaunchConfig_t *, kernel, ...)
  RuntimeConfig,
  /// (kernel, six axes, shared, ...)
  Driver,
  /// (CUlaunchConfig *, kernel, ...)
  DriverConfig,
  /// The last argument points to a graph node's parameters.
  Node,
  /// The same, for a node that may be of any type.
  AnyNode,
  /// The first argument is a graph node, which the call reads or edits.
  NodeAccess
};

struct LaunchApi {
  std::string_view Name;
  LaunchForm Form;
  const char *Entry;

  bool isDriver() const { return !startsWith(Name, "cuda"); }
  bool isCooperative() const { return contains(Name, "Cooperative"); }
  /// Whether cuda_runtime.h has a template of this name, which launches.
  bool hasTemplate() const {
    return Form == LaunchForm::Runtime ||
           (Form == LaunchForm::RuntimeConfig && !Entry);
  }
  /// Whether a call is a launch site, whose sizes the analysis can read.
  bool isSite() const { return Form <= LaunchForm::Node; }
};

inline constexpr LaunchApi LaunchApis[] = {
#define LAUNCH_API(Name, Form, Entry) {#Name, LaunchForm::Form, Entry},
#include "launchcheck/Rules/LaunchApis.def"
};

/// \p Name has no version or stream suffix. Null for any other function.
inline const LaunchApi *findLaunchApi(std::string_view Name) {
  for (const LaunchApi &Api : LaunchApis)
    if (Api.Name == Name)
      return &Api;
  return nullptr;
}

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_LAUNCHAPI_H
