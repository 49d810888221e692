// Faults that arrive through other code.
// RUN: %check %verify %s
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <optional>
#include <tuple>
#include <vector>
__global__ void k() {}
__global__ void __launch_bounds__(128) bounded() {}

struct Plan {
  dim3 grid, block;
  Plan(int rows) : grid(1, rows), block(32) {}
  void widen(int by) { block.y *= by; }
};
void structs() {
  Plan plan(70000);
  k<<<plan.grid, plan.block>>>(); // expected-warning {{grid.y is 70000}}
  Plan &same = plan;
  same.widen(64);
  k<<<1, plan.block>>>(); // expected-warning {{has 2048 threads}}
}

void arithmetic() {
  int n = 1 << 25;
  void *host = malloc(n);
  if (!host || cudaGetLastError() != cudaSuccess) exit(1);
  k<<<dim3(1, std::ceil(n / 256.0)), 256>>>(); // expected-warning {{grid.y is 131072}}
  k<<<1, std::clamp(n, 32, 2048)>>>(); // expected-warning {{block.x is 2048}}
  k<<<1, std::max({32, 4096, 64})>>>(); // expected-warning {{block.x is 4096}}
  int side = 70000;
  k<<<side * side / 256, 256>>>(); // expected-warning {{grid.x should be 19140625, and reaches the launch as 2363409}}
  k<<<1, 32, side - n>>>(); // expected-warning {{should be -33484432}}
}

void choices(int mode, int n) {
  int threads = 256;
  switch (mode) {
  case 1: threads = 1024; break;
  case 2: threads = 2048; break;
  }
  k<<<(n + threads - 1) / threads, threads>>>(); // expected-warning {{block.x is 2048}}
  if (mode != 2) k<<<1, threads>>>();
}

void loops(int n) {
  for (int threads : {256, 1024, 1025}) k<<<1, threads>>>(); // expected-warning {{block.x is 1025}}
  for (int threads : std::array{256, 1026}) k<<<1, threads>>>(); // expected-warning {{block.x is 1026}}
  for (int rows = 1; rows < 100000; ++rows) k<<<dim3(1, rows), 1>>>(); // expected-warning {{grid.y is 99999}}
  for (int i = 0; i < n; ++i) k<<<n, dim3(32, 33)>>>(); // expected-warning {{has 1056 threads}}
}

template <class Kernel> static void wrapper(Kernel kernel, int threads) {
  kernel<<<1, threads>>>(); // expected-warning {{above the __launch_bounds__ of 128 on 'bounded'}}
}
void callers() {
  wrapper(k, 256);
  wrapper(bounded, 256);
}

void device() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  k<<<1, properties.maxThreadsPerBlock>>>();
  k<<<1, dim3(properties.maxThreadsDim[0], 2)>>>(); // expected-warning {{has 2048 threads}}
}

class Solver {
  std::vector<float> host;
  float *device;
  int rows;

public:
  Solver(int n) : host(n), rows(n) { cudaMalloc((void **)&device, n); }
  ~Solver() { cudaFree(device); }
  void step() { k<<<dim3(1, rows), 32>>>(); } // expected-warning {{grid.y is 70000}}
};
static std::tuple<int, int> shape() { return std::make_tuple(1, 4096); }

void libraries(cudaGraph_t graph) {
  Solver solver(70000);
  std::cout << "solving" << std::endl;
  solver.step();
  int n = 1 << 22;
  std::vector<float> host(n);
  k<<<dim3(1, n), 32>>>(); // expected-warning {{grid.y is 4194304}}
  auto [blocks, threads] = shape();
  k<<<blocks, threads>>>(); // expected-warning {{block.x is 4096}}
  k<<<1, std::sqrt(n)>>>(); // expected-warning {{block.x is 2048}}
  std::vector<int> sizes = {256, 1027}, trimmed = {256, 1028};
  for (int size : sizes) k<<<1, size>>>(); // expected-warning {{block.x is 1027}}
  trimmed.pop_back();
  for (int size : trimmed) k<<<1, size>>>();
  cudaKernelNodeParams node;
  memset(&node, 0, sizeof(node));
  node.gridDim = 1;
  cudaGraphAddKernelNode(nullptr, graph, nullptr, 0, &node); // expected-warning {{block.x is 0}}
}

static std::optional<int> preferred() { return 1030; }
void carriers() {
  int blocks, threads;
  std::tie(blocks, threads) = shape();
  k<<<blocks, threads>>>(); // expected-warning {{block.x is 4096}}
  k<<<1, preferred().value_or(32)>>>(); // expected-warning {{block.x is 1030}}
  std::optional<int> chosen;
  k<<<1, chosen.value_or(1031)>>>(); // expected-warning {{block.x is 1031}}
  chosen = 32;
  k<<<1, chosen.value_or(1032)>>>();
}

void afterHandler() {
  int threads = 1029;
  try { std::cout << "trying"; } catch (std::exception &) {}
  k<<<1, threads>>>(); // expected-warning {{block.x is 1029}}
}

template <int N> __device__ void sum(float *p, int count) {
  __shared__ float t[N][N];
  for (int start = 0; start < count; start += N) {
    if (threadIdx.x < N) t[threadIdx.y][threadIdx.x] = p[start];
    __syncthreads();
    for (int i = 0; i < N; ++i) *p += t[i][threadIdx.x];
  }
}
static __global__ void liveTile(float *p, int count) { if (count < 0) return; if (sizeof(*p) == 4) sum<100>(p, count); }
void launchLiveTile() { liveTile<<<1, 32, 20000>>>(nullptr, 1); } // expected-warning {{40000 static and 20000 dynamic}}
