// CUB and Thrust give right answers with every launch sent through a twin.
// BUILD: $CXX -O2 --offload-arch=$ARCH -fplugin-arg-launchcheck-instrument=all $S/libraries.cu -o libraries -lcudart
// BUILD: $NVCC -O2 -w --extended-lambda $S/libraries.cu -o libraries-nvcc
// TRY: for way in flatten fold split cap; do bin/launchcheck-run --force_twin=$way ./libraries-nvcc || exit; done
// SEE: (?s)(force_twin: \d+ through a twin.*){3}
// TRY: ./libraries
// NOT: launchcheck
// TRY: LAUNCHCHECK_OPTIONS=force_twin=flatten ./libraries
// SEE: force_twin: \d+ through a twin
// TRY: LAUNCHCHECK_OPTIONS=force_twin=fold ./libraries
// SEE: force_twin: \d+ through a twin
// TRY: LAUNCHCHECK_OPTIONS=force_twin=split ./libraries
// SEE: force_twin: \d+ through a twin

#include "Inputs/Shapes.h"
#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>
#include <random>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

using Device = thrust::device_vector<unsigned>;
using Host = std::vector<unsigned>;

static void expectSame(const Device &Got, const Host &Wanted,
                       const char *What) {
  Host Copy(Got.size());
  thrust::copy(Got.begin(), Got.end(), Copy.begin());
  expect(Copy == Wanted, What);
}

template <typename Algorithm> static void withScratch(Algorithm Run) {
  size_t Bytes = 0;
  Run(nullptr, Bytes);
  thrust::device_vector<char> Scratch(Bytes);
  expect(!Run(Scratch.data().get(), Bytes) && !cudaDeviceSynchronize(), "CUB");
}

int main() {
  for (int Size : {1, 33, 5000, 100003, 5000011}) {
    Host Values(Size), Sums(Size);
    std::generate(Values.begin(), Values.end(), std::mt19937(Size));
    std::partial_sum(Values.begin(), Values.end(), Sums.begin());
    Host Sorted = Values;
    std::sort(Sorted.begin(), Sorted.end());
    Device In(Values.begin(), Values.end()), Out(Size), Total(1);

    withScratch([&](void *Scratch, size_t &Bytes) {
      return cub::DeviceRadixSort::SortKeys(Scratch, Bytes, In.data().get(),
                                            Out.data().get(), Size);
    });
    expectSame(Out, Sorted, "CUB sort");
    withScratch([&](void *Scratch, size_t &Bytes) {
      return cub::DeviceScan::InclusiveSum(Scratch, Bytes, In.data().get(),
                                           Out.data().get(), Size);
    });
    expectSame(Out, Sums, "CUB scan");
    withScratch([&](void *Scratch, size_t &Bytes) {
      return cub::DeviceReduce::Sum(Scratch, Bytes, In.data().get(),
                                    Total.data().get(), Size);
    });
    expectSame(Total, {Sums.back()}, "CUB reduce");

    thrust::fill(Out.begin(), Out.end(), 0);
    thrust::inclusive_scan(In.begin(), In.end(), Out.begin());
    expectSame(Out, Sums, "Thrust scan");
    expect(thrust::reduce(In.begin(), In.end()) == Sums.back(),
           "Thrust reduce");
    thrust::sort(
        In.begin(), In.end(),
        [] __host__ __device__(unsigned A, unsigned B) { return A < B; });
    expectSame(In, Sorted, "Thrust sort");
  }
}
