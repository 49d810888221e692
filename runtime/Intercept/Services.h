//===- Services.h - What instrumented code asks of the runtime ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A process can hold a copy of the runtime in each of its libraries. The entry
// points of all copies use the services of one, so that there is one set of
// counts, one profile and one CUPTI subscriber. A library that is opened with
// RTLD_LOCAL, by a program with no copy, serves itself.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_SERVICES_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_SERVICES_H

#include "Driver/Request.h"
#include "Host/SlowPath.h"

namespace launchcheck {

struct Services {
  void (*AddModule)(abi::Module &);
  int (*Launch)(const Request &, Callback<int> Make);
  /// For a launch that was proved, or a graph's node.
  void (*AfterRefusal)(const Request &, int Result);
  /// Brackets a call to a host stub that may or may not be instrumented.
  void (*BeforeStub)(const Request &);
  void (*AfterStub)();
  bool (*MayAccessNode)(const abi::Site *, CUgraphNode);
};

/// The services of the copy that serves this process.
const Services &services();

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_SERVICES_H
