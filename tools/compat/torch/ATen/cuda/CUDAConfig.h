//===- CUDAConfig.h - For a CPU-only torch --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_TORCH_ATEN_CUDA_CUDACONFIG_H
#define LAUNCHCHECK_TOOLS_COMPAT_TORCH_ATEN_CUDA_CUDACONFIG_H

#define AT_CUDNN_ENABLED() 0
#define AT_CUSPARSELT_ENABLED() 0
#define AT_HIPSPARSELT_ENABLED() 0
#define AT_MAGMA_ENABLED() 0
#define AT_ROCM_ENABLED() 0
#define NVCC_FLAGS_EXTRA ""

#endif // LAUNCHCHECK_TOOLS_COMPAT_TORCH_ATEN_CUDA_CUDACONFIG_H
