// Real C++, with the analysis's assertions on: CUB, Thrust and libcu++.
// DEFINE: %{run} = -isystem %cuda/include/cccl %s 2>&1 | FileCheck %s --implicit-check-not='{{error:|\[launchcheck-}}'
// RUN: %check -Wno-everything %{run}
// As the user's own code, every function of theirs is followed.
// RUN: %check -Wno-everything -D_CCCL_NO_SYSTEM_HEADER --no-system-header-prefix={cub,thrust,cuda}/ %{run}
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <functional>
#include <memory>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

// As a Kokkos View is: counted by its copies, and captured by value.
struct View {
  std::shared_ptr<int> *owner;
  cuda::std::span<float> items;
  __host__ __device__ View(const View &other) : owner(other.owner), items(other.items) {}
  __host__ __device__ ~View() {}
};

float withThrust(thrust::device_vector<float> &values, View view) {
  thrust::device_vector<int> keys(values.size(), 1);
  thrust::sort_by_key(keys.begin(), keys.end(), values.begin());
  auto both = thrust::make_zip_iterator(keys.begin(), values.begin());
  thrust::for_each(both, both + keys.size(), [=] __device__(auto pair) { view.items[thrust::get<0>(pair)] = thrust::get<1>(pair); });
  thrust::copy_if(values.begin(), values.end(), keys.begin(), [] __host__ __device__(float v) { return v > 0; });
  return thrust::transform_reduce(values.begin(), values.end(), cuda::std::negate<float>(), 0.0f, cuda::std::plus<float>());
}

void withCub(int *in, int *out, int count, void *scratch, size_t bytes) {
  cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, count);
  cub::DeviceReduce::Max(scratch, bytes, in, out, 1 << 20);
  cub::DeviceHistogram::HistogramEven(scratch, bytes, in, out, 17, 0, 256, count);
  cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, count, in, in + 1);
}

template <typename F> __global__ void apply(F f) { f(); }

void withLibcudacxx(View view, int *counter) {
  cuda::std::array<cuda::std::tuple<int, cuda::std::optional<int>>, 2> shapes{{{4, 32}, {8, cuda::std::nullopt}}};
  auto body = [=] __device__ {
    cuda::atomic_ref<int>(*counter) += cuda::std::abs(cuda::std::complex<float>(view.items[0], 1));
  };
  std::function<void(int, int)> launch = [body](int blocks, int threads) { apply<<<blocks, threads>>>(body); };
  for (auto [blocks, threads] : shapes) launch(blocks, threads.value_or(64));
  auto copy = body;
  apply<<<1, cuda::std::max(512, 2048)>>>(copy);
  // CHECK: libraries.cu:[[@LINE-1]]:{{.*}} block.x is 2048{{.*}} [launchcheck-block-dim]
}
