//===- Entry.cpp - What instrumented code calls ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A launch's entry point takes the arguments of the function that it stands
// for, then the site, the function itself and a result. With a null function
// the launch has been made, and refused with that result.
//
//===----------------------------------------------------------------------===//

#include "Intercept/Services.h"

using namespace launchcheck;

#define ENTRY extern "C" __attribute__((visibility("default")))

template <typename... Ts>
__attribute__((always_inline)) static inline int
launch(Request R, void **Arguments, const abi::Site *Site, void *Real,
       int Result, Ts... Values) {
  R.Site = Site;
  R.Arguments = Arguments;
  R.Shape.Cooperative |= bool(Site->Flags & abi::Cooperative);
  if (Real)
    return services().Launch(
        R, [&] { return reinterpret_cast<int (*)(Ts...)>(Real)(Values...); });
  services().AfterRefusal(R, Result);
  return Result;
}

ENTRY void __launchcheck_init(abi::Module *M) { services().AddModule(*M); }

ENTRY __attribute__((hot)) int
__launchcheck_launch(const void *Handle, dim3 Grid, dim3 Block,
                     void **Arguments, size_t Shared, cudaStream_t Stream,
                     const abi::Site *Site, void *Real, int Result) {
  return launch(makeRequest(Handle, Grid, Block, Shared, Stream), Arguments,
                Site, Real, Result, Handle, Grid, Block, Arguments, Shared,
                Stream);
}

ENTRY int __launchcheck_launch_ex(const cudaLaunchConfig_t *Config,
                                  const void *Handle, void **Arguments,
                                  const abi::Site *Site, void *Real,
                                  int Result) {
  return launch(Config ? makeRequest(*Config, Handle) : Request(), Arguments,
                Site, Real, Result, Config, Handle, Arguments);
}

ENTRY int __launchcheck_driver_launch(CUfunction Handle, unsigned GridX,
                                      unsigned GridY, unsigned GridZ,
                                      unsigned BlockX, unsigned BlockY,
                                      unsigned BlockZ, unsigned Shared,
                                      CUstream Stream, void **Arguments,
                                      void **Extra, const abi::Site *Site,
                                      void *Real, int Result) {
  Request R = makeRequest(Handle, {GridX, GridY, GridZ},
                          {BlockX, BlockY, BlockZ}, Shared, Stream);
  R.Extra = Extra;
  return launch(R, Arguments, Site, Real, Result, Handle, GridX, GridY, GridZ,
                BlockX, BlockY, BlockZ, Shared, Stream, Arguments, Extra);
}

ENTRY int __launchcheck_driver_launch_cooperative(
    CUfunction Handle, unsigned GridX, unsigned GridY, unsigned GridZ,
    unsigned BlockX, unsigned BlockY, unsigned BlockZ, unsigned Shared,
    CUstream Stream, void **Arguments, const abi::Site *Site, void *Real,
    int Result) {
  return launch(makeRequest(Handle, {GridX, GridY, GridZ},
                            {BlockX, BlockY, BlockZ}, Shared, Stream),
                Arguments, Site, Real, Result, Handle, GridX, GridY, GridZ,
                BlockX, BlockY, BlockZ, Shared, Stream, Arguments);
}

ENTRY int __launchcheck_driver_launch_ex(const CUlaunchConfig *Config,
                                         CUfunction Handle, void **Arguments,
                                         void **Extra, const abi::Site *Site,
                                         void *Real, int Result) {
  Request R = Config ? makeRequest(*Config, Handle) : Request();
  R.Extra = Extra;
  return launch(R, Arguments, Site, Real, Result, Config, Handle, Arguments,
                Extra);
}

/// Precedes a call to a stub that is defined elsewhere, or through a pointer.
ENTRY void __launchcheck_before_stub(dim3 Grid, dim3 Block, size_t Shared,
                                     cudaStream_t Stream, const void *Stub,
                                     const abi::Site *Site) {
  Request R = makeRequest(Stub, Grid, Block, Shared, Stream);
  R.Site = Site;
  R.NoTwinBecause = "the kernel's file was not built with launchcheck-clang++ "
                    "--launchcheck=repair";
  services().BeforeStub(R);
}

ENTRY void __launchcheck_after_stub() { services().AfterStub(); }

/// Follows a refused attempt to add or update a graph's kernel node.
ENTRY void __launchcheck_node_refused(const void *Parameters,
                                      const abi::Site *Site, int Result) {
  if (!Parameters)
    return;
  const auto *P = static_cast<const cudaKernelNodeParams *>(Parameters);
  Request R =
      Site->Flags & abi::DriverApi
          ? makeNodeRequest(
                *static_cast<const CUDA_KERNEL_NODE_PARAMS *>(Parameters))
          : makeRequest(P->func, P->gridDim, P->blockDim, P->sharedMemBytes,
                        nullptr);
  R.Site = Site;
  R.NoTwinBecause = BuiltAsNode;
  services().AfterRefusal(R, Result);
}

/// Returns the node, or null to make the call that reads or edits it fail.
ENTRY CUgraphNode __launchcheck_guard_node(CUgraphNode Node,
                                           const abi::Site *Site) {
  return services().MayAccessNode(Site, Node) ? Node : nullptr;
}
