//===- thrust_heavy.cu - A file that is mostly templates ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

float summarize(thrust::device_vector<float> &Values) {
  thrust::sort(Values.begin(), Values.end());
  thrust::inclusive_scan(Values.begin(), Values.end(), Values.begin());
  return thrust::reduce(Values.begin(), Values.end());
}
