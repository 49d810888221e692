// Every way to launch.
// RUN: %check %verify %s
#include <cuda.h>
__global__ void k() {}
__global__ void __cluster_dims__(2) paired() {}
#define LAUNCH(grid) k<<<grid, 32>>>()
template <int Threads> void launch() { k<<<1, Threads>>>(); } // expected-warning {{block.x is 2048, above the limit of 1024 on sm_90 [launchcheck-block-dim]}}
template <int Threads> void guarded() { if (Threads <= 1024) k<<<1, Threads>>>(); }
template <int Threads> void neverUsed() { k<<<1, Threads + 2048>>>(); }

void runtime(cudaGraph_t graph) {
  launch<1024>(); launch<2048>(); launch<4096>(); guarded<2048>();
  LAUNCH(dim3(1, 65535));
  LAUNCH(dim3(1, 65536)); // expected-warning {{grid.y is 65536}}
  [] { k<<<dim3(1, 1, 70000), 1>>>(); }(); // expected-warning {{grid.z is 70000}}
  cudaLaunchKernel(k, 1, dim3(64, 64), nullptr); // expected-warning {{block (64, 64, 1) has 4096 threads}}
  cudaLaunchCooperativeKernel(k, 100, 1024, nullptr);
  cudaLaunchCooperativeKernel(k, 1000, 1024, nullptr); // expected-warning {{[launchcheck-cooperative]}}
  cudaLaunchConfig_t config = {};
  config.gridDim = 6;
  cudaLaunchKernelEx(&config, k);
  config.blockDim = dim3(1, 1, 65);
  cudaLaunchKernelExC(&config, (void *)k, nullptr); // expected-warning {{block.z is 65}}
  cudaLaunchAttribute cluster;
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim.x = 4;
  cluster.val.clusterDim.y = cluster.val.clusterDim.z = 1;
  config.blockDim = 32;
  config.attrs = &cluster;
  config.numAttrs = 1;
  cudaLaunchKernelEx(&config, k); // expected-warning {{grid.x is 6, which is not a multiple of the cluster's 4}}
  paired<<<3, 32>>>(); // expected-warning {{[launchcheck-cluster]}}
  cudaGraphNode_t node;
  cudaKernelNodeParams parameters = {(void *)k, dim3(1, 70000), dim3(32)};
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters); // expected-warning {{grid.y is 70000}}
}

void driver(CUfunction f) {
  cuLaunchKernel(f, 1, 70000, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr); // expected-warning {{grid.y is 70000}}
  CUlaunchConfig config = {1, 1, 1, 2048, 1, 1};
  cuLaunchKernelEx(&config, f, nullptr, nullptr); // expected-warning {{block.x is 2048}}
}

int atStartUp = (k<<<1, 2000>>>(), 0); // expected-warning {{block.x is 2000}}
