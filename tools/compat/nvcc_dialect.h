//===- nvcc_dialect.h - nvcc's language, for a parse ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For the commands of nvcc only. Unlike nvcc_compat.h, it must never be part of
// a build: it declares what Clang cannot compile.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_NVCC_DIALECT_H
#define LAUNCHCHECK_TOOLS_COMPAT_NVCC_DIALECT_H

#pragma clang system_header

#include "nvcc_compat.h"

// CCCL decides once which compiler it has, and suits Clang only if it knows.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#pragma push_macro("__NVCC__")
#undef __NVCC__
#include <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
#endif

// nvcc includes these in every file.
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// A launch may leave out its block.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void *);

// Clang ignores __block_size__((x, y, z), (x, y, z)), whose cluster is
// optional.
#define LAUNCHCHECK_LIST(...) __VA_ARGS__
#undef __block_size__
#define __block_size__(Block, ...)                                             \
  __attribute__((annotate(                                                     \
      "launchcheck.block_size",                                                \
      LAUNCHCHECK_LIST Block __VA_OPT__(, LAUNCHCHECK_LIST __VA_ARGS__))))

// On the host side, Clang drops a third bound.
#undef __launch_bounds__
#define __launch_bounds__(...)                                                 \
  __attribute__((launch_bounds(__VA_ARGS__),                                   \
                 annotate("launchcheck.launch_bounds", __VA_ARGS__)))

// With no arguments it leaves the size to the launch, and Clang rejects it.
#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  __attribute__((annotate("launchcheck.cluster_dims")                          \
                     __VA_OPT__(, cluster_dims(__VA_ARGS__))))

// Clang lets the host use any lambda's type, as nvcc does for one that is
// __host__ __device__.
#if __cplusplus >= 201103L
template <typename T> constexpr bool __launchcheck_is_lambda() {
  return __is_class(T) &&
         !__builtin_strncmp(__builtin_strchr(__PRETTY_FUNCTION__, '='),
                            "= (lambda", 9);
}
// The answer must depend on the type, or enable_if fails at once.
template <typename> constexpr bool __launchcheck_never() { return false; }
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  __launchcheck_is_lambda<__VA_ARGS__>()
#define __nv_is_extended_device_lambda_closure_type(...)                       \
  __launchcheck_never<__VA_ARGS__>()
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  __launchcheck_never<__VA_ARGS__>()
#endif

// Clang has these for the device only.
__host__ long long llmin(long long, long long);
__host__ long long llmax(long long, long long);
__host__ unsigned long long ullmin(unsigned long long, unsigned long long);
__host__ unsigned long long ullmax(unsigned long long, unsigned long long);

// nvcc instantiates no kernel's body on the host side, so a library may leave
// its own overload out there, as PyTorch does. The pack lets any other one win.
#if __cplusplus >= 201103L && !defined(__CUDA_ARCH__)
template <typename T, typename... None>
__device__ T __ldg(const T *From, None...) {
  return *From;
}
#endif

// The atomic built-ins of CUDA 12.8 and later.
#if __cplusplus >= 201103L
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define LAUNCHCHECK_ATOMIC(Result, Name)                                       \
  template <typename T, typename... Rest>                                      \
  __device__ Result __nv_atomic_##Name(T *, Rest...);
#define LAUNCHCHECK_UPDATE(Name)                                               \
  LAUNCHCHECK_ATOMIC(void, Name) LAUNCHCHECK_ATOMIC(T, fetch_##Name)
LAUNCHCHECK_UPDATE(add)
LAUNCHCHECK_UPDATE(sub)
LAUNCHCHECK_UPDATE(and)
LAUNCHCHECK_UPDATE(or)
LAUNCHCHECK_UPDATE(xor)
LAUNCHCHECK_UPDATE(min)
LAUNCHCHECK_UPDATE(max)
LAUNCHCHECK_ATOMIC(void, load)
LAUNCHCHECK_ATOMIC(T, load_n)
LAUNCHCHECK_ATOMIC(void, store)
LAUNCHCHECK_ATOMIC(void, store_n)
LAUNCHCHECK_ATOMIC(void, exchange)
LAUNCHCHECK_ATOMIC(T, exchange_n)
LAUNCHCHECK_ATOMIC(bool, compare_exchange)
LAUNCHCHECK_ATOMIC(bool, compare_exchange_n)
__device__ void __nv_atomic_thread_fence(int, int = __NV_THREAD_SCOPE_SYSTEM);
#undef LAUNCHCHECK_UPDATE
#undef LAUNCHCHECK_ATOMIC
#endif

// Code takes this as the mark of Clang's CUDA, and CUTLASS then hides kernels.
// On the device side it would get "#pragma" from a macro, which Clang rejects.
#if defined(__NVCC__) && !defined(__CUDA_ARCH__)
#undef __CUDA__
#endif

#endif // LAUNCHCHECK_TOOLS_COMPAT_NVCC_DIALECT_H
