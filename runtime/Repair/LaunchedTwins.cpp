//===- LaunchedTwins.cpp - The twins that have been launched --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repair/LaunchedTwins.h"
#include "Driver/Libraries.h"
#include "launchcheck/Rules/Text.h"
#include <map>

using namespace launchcheck;

namespace {
struct LaunchedTwin {
  /// The rule that it first corrected.
  Rule Cause;
  size_t Parameters;
};
} // namespace

/// By symbol.
static std::map<std::string, LaunchedTwin, std::less<>> &launchedTwins() {
  static auto &All = *new std::map<std::string, LaunchedTwin, std::less<>>;
  return All;
}

size_t launchcheck::countParameters(const Facts &Twin) {
  // A mangled name fixes the number, in whichever module.
  if (auto It = launchedTwins().find(std::string_view(Twin.Symbol));
      It != launchedTwins().end() && startsWith(Twin.Symbol, "_Z"))
    return It->second.Parameters;
  // The driver has no call for this, and is slow to refuse an index.
  size_t Count = 0;
  for (size_t Offset, Size;
       !driver()->cuFuncGetParamInfo(Twin.Function, Count, &Offset, &Size);)
    ++Count;
  return Count;
}

void launchcheck::noteTwinLaunch(const Facts &Twin, Rule Cause,
                                 size_t Parameters) {
  if (!launchedTwins().count(std::string_view(Twin.Symbol)))
    launchedTwins().emplace(Twin.Symbol, LaunchedTwin{Cause, Parameters});
  HasLaunchedTwin = true;
}

std::optional<Rule> launchcheck::correctedNodeRule(CUgraphNode Node) {
  CUDA_KERNEL_NODE_PARAMS Parameters = {};
  const char *Symbol;
  CUgraphNodeType Type;
  if (!Node || driver()->cuGraphNodeGetType(Node, &Type) ||
      Type != CU_GRAPH_NODE_TYPE_KERNEL ||
      driver()->cuGraphKernelNodeGetParams(Node, &Parameters) ||
      driver()->cuFuncGetName(&Symbol, Parameters.func))
    return std::nullopt;
  auto It = launchedTwins().find(Symbol);
  return It == launchedTwins().end() ? std::nullopt
                                     : std::optional(It->second.Cause);
}
