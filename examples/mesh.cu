// A mesh with one row of blocks for each element outgrows grid.y.
#include <algorithm>
#include <cstdio>

__global__ void fill(int *field) {
  field[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = 1;
}

int main() {
  int side = 200;
  int elements = 6 * side * side;
  int count = elements * 32, *field;
  if (cudaMallocManaged(&field, count * sizeof(int)) != cudaSuccess)
    return 1;
  fill<<<dim3(2, elements), 16>>>(field);
  cudaDeviceSynchronize();
  std::printf("filled %td of %d\n", std::count(field, field + count, 1), count);
}
