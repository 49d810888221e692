// RUN: %check -fgpu-rdc %option-enable=unbounded-dim,maybe-empty %verify %s
static __global__ void child() {}
__global__ void parent(int count) {
  if (threadIdx.x + blockIdx.x * blockDim.x < count) child<<<1, 2001>>>(); // expected-warning {{block.x is 2001}}
  if (threadIdx.x == 0 && threadIdx.y == 1) child<<<1, 2002>>>(); // expected-remark {{block.x is 2002}}
  if (threadIdx.x == 0 && threadIdx.x == 1) child<<<1, 2003>>>();
  if (threadIdx.x > 1023 || threadIdx.z > 63 || blockIdx.y > 65534 || !gridDim.y) child<<<1, 2004>>>();
  if (threadIdx.x >= blockDim.x) child<<<1, 2005>>>(); // expected-remark {{block.x is 2005}}
  child<<<gridDim.x, blockDim.x>>>();
}
