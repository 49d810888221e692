//===- nvcc_compat.h - What nvcc has and Clang lacks ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_NVCC_COMPAT_H
#define LAUNCHCHECK_TOOLS_COMPAT_NVCC_COMPAT_H

#if defined(__CUDA__)
#pragma clang system_header

#include <cmath>

// Projects test these for the toolkit's features.
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif

// Clang has these for the device only.
#define LAUNCHCHECK_EXTREMES(Result, Left, Right, Prefix)                      \
  __host__ inline Result Prefix##min(Left A, Right B) {                        \
    return (Result)B < (Result)A ? B : A;                                      \
  }                                                                            \
  __host__ inline Result Prefix##max(Left A, Right B) {                        \
    return (Result)A < (Result)B ? B : A;                                      \
  }
#define LAUNCHCHECK_INTEGER_EXTREMES(Type)                                     \
  LAUNCHCHECK_EXTREMES(Type, Type, Type, )                                     \
  LAUNCHCHECK_EXTREMES(unsigned Type, unsigned Type, unsigned Type, )          \
  LAUNCHCHECK_EXTREMES(unsigned Type, unsigned Type, Type, )                   \
  LAUNCHCHECK_EXTREMES(unsigned Type, Type, unsigned Type, )
#define LAUNCHCHECK_FLOAT_EXTREMES(Result, Left, Right)                        \
  __host__ inline Result min(Left A, Right B) { return std::fmin(A, B); }      \
  __host__ inline Result max(Left A, Right B) { return std::fmax(A, B); }
LAUNCHCHECK_INTEGER_EXTREMES(int)
LAUNCHCHECK_INTEGER_EXTREMES(long)
LAUNCHCHECK_INTEGER_EXTREMES(long long)
LAUNCHCHECK_EXTREMES(unsigned, unsigned, unsigned, u)
LAUNCHCHECK_FLOAT_EXTREMES(float, float, float)
LAUNCHCHECK_FLOAT_EXTREMES(double, double, double)
LAUNCHCHECK_FLOAT_EXTREMES(double, float, double)
LAUNCHCHECK_FLOAT_EXTREMES(double, double, float)
#undef LAUNCHCHECK_EXTREMES
#undef LAUNCHCHECK_INTEGER_EXTREMES
#undef LAUNCHCHECK_FLOAT_EXTREMES

using std::isfinite;
using std::isinf;
using std::isnan;
using std::signbit;

// These differ from plain accesses only in their hints to the cache.
template <typename T> __device__ T __ldca(const T *From) { return *From; }
template <typename T> __device__ T __ldlu(const T *From) { return *From; }
template <typename T, typename U> __device__ void __stcg(T *To, U Value) {
  *To = Value;
}
template <typename T, typename U> __device__ void __stcs(T *To, U Value) {
  *To = Value;
}
template <typename T, typename U> __device__ void __stwb(T *To, U Value) {
  *To = Value;
}

#endif

#endif // LAUNCHCHECK_TOOLS_COMPAT_NVCC_COMPAT_H
