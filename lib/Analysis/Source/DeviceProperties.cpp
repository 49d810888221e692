//===- DeviceProperties.cpp - What a program can ask of its device --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/DeviceProperties.h"

using namespace launchcheck;

template <auto Limit> static uint64_t member(const Device &D) {
  return D.*Limit;
}

template <Extent Device::*Limits, int Axis>
static uint64_t axis(const Device &D) {
  return (D.*Limits)[Axis];
}

static constexpr DeviceProperty Table[] = {
    {"warpSize", -1, "cudaDevAttrWarpSize",
     [](const Device &) -> uint64_t { return WarpSize; }},
    {"maxThreadsPerBlock", -1, "cudaDevAttrMaxThreadsPerBlock",
     member<&Device::MaxThreadsPerBlock>},
    {"maxThreadsDim", 0, "cudaDevAttrMaxBlockDimX", axis<&Device::MaxBlock, 0>},
    {"maxThreadsDim", 1, "cudaDevAttrMaxBlockDimY", axis<&Device::MaxBlock, 1>},
    {"maxThreadsDim", 2, "cudaDevAttrMaxBlockDimZ", axis<&Device::MaxBlock, 2>},
    {"maxGridSize", 0, "cudaDevAttrMaxGridDimX", axis<&Device::MaxGrid, 0>},
    {"maxGridSize", 1, "cudaDevAttrMaxGridDimY", axis<&Device::MaxGrid, 1>},
    {"maxGridSize", 2, "cudaDevAttrMaxGridDimZ", axis<&Device::MaxGrid, 2>},
    {"sharedMemPerBlock", -1, "cudaDevAttrMaxSharedMemoryPerBlock",
     member<&Device::DefaultSharedPerBlock>},
    {"sharedMemPerBlockOptin",
     -1,
     "cudaDevAttrMaxSharedMemoryPerBlockOptin",
     member<&Device::MaxSharedPerBlock>,
     {{0, 1 << 24}}},
    {"sharedMemPerMultiprocessor",
     -1,
     "cudaDevAttrMaxSharedMemoryPerMultiprocessor",
     member<&Device::SharedPerMultiprocessor>,
     {{0, 1 << 24}}},
    {"maxThreadsPerMultiProcessor",
     -1,
     "cudaDevAttrMaxThreadsPerMultiProcessor",
     member<&Device::ThreadsPerMultiprocessor>,
     {{1024, 1 << 13}}},
    {"multiProcessorCount",
     -1,
     "cudaDevAttrMultiProcessorCount",
     nullptr,
     {{1, 1 << 12}}},
    {"major",
     -1,
     "cudaDevAttrComputeCapabilityMajor",
     [](const Device &D) -> uint64_t { return D.Capability / 10; },
     {{0, 1 << 16}}},
    {"minor",
     -1,
     "cudaDevAttrComputeCapabilityMinor",
     [](const Device &D) -> uint64_t { return D.Capability % 10; },
     {{0, 1 << 16}}}};

llvm::ArrayRef<DeviceProperty> launchcheck::deviceProperties() { return Table; }
