// Usage: launcher [KERNEL GRID_X GRID_Y BLOCK_X BLOCK_Z BYTES]...
#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" __global__ void plain(int *) {}
extern "C" __global__ void meets(int *) { __syncthreads(); }
extern "C" __global__ void __launch_bounds__(128) bounded(int *) {}
extern "C" __global__ void heavyRegs200(int *p) {
#pragma unroll
  for (int i = 0; i < 40; ++i) { p[i] *= p[i + 1]; __syncthreads(); }
}

__attribute__((noinline)) static void launch(std::string name, dim3 grid, dim3 block, size_t bytes) {
  auto kernel = name == "meets" ? meets : name == "bounded" ? bounded : heavyRegs200;
  if (name == "plain")
    plain<<<grid, block, bytes>>>(nullptr);
  else if (name == "proved")
    plain<<<1, 32>>>(nullptr);
  else if (name == "cooperative")
    cudaLaunchCooperativeKernel(plain, grid, block, nullptr);
  else if (cudaKernelNodeParams node{(void *)plain, grid, block}; name == "node")
    cudaGraphAddKernelNode(nullptr, nullptr, nullptr, 0, &node);
  else if (name == "allow")
    cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  else if (name == "crash")
    abort();
  else
    kernel<<<grid, block, bytes>>>(nullptr);
  fprintf(stderr, "error %d\n", cudaGetLastError());
}

int main(int argc, char **argv) {
  for (char **a = argv + 1; a + 5 < argv + argc; a += 6)
    launch(a[0], dim3(atoi(a[1]), atoi(a[2])), dim3(atoi(a[3]), 1, atoi(a[4])), atoll(a[5]));
}
