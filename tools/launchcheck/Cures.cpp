//===- Cures.cpp - What to do about a parse error -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Cures.h"
#include "Torch.h"
#include "launchcheck/Rules/Text.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;
using namespace launchcheck;

static std::string cureForMissing(StringRef Header, const Job &J) {
  auto StartsWithAny = [&](std::initializer_list<StringRef> Prefixes) {
    return llvm::any_of(Prefixes,
                        [&](StringRef P) { return Header.starts_with(P); });
  };
  if (isTorchHeader(Header))
    return hasTorchFolders(J.Translated.Flags)
               ? "the installed torch lacks that header: install the "
                 "release that the project is for"
               : "install torch for the python3 on PATH; a CPU-only one "
                 "will do";
  if (StartsWithAny({"hip/"}))
    return "HIP is not supported";
  if (StartsWithAny({"crt/", "cub/", "cublas", "cuda/", "cuda_", "cudnn",
                     "cufft", "cupti", "curand", "cusolver", "cusparse",
                     "nccl.", "nv/", "nvrtc", "nvtx3/", "nvToolsExt",
                     "thrust/"}))
    return concat("the toolkit in '", J.Translated.CudaRoot,
                  "' lacks that part of CUDA: install its headers, or name "
                  "their folder with --extra-arg=-IFOLDER");
  if (!Header.contains_insensitive(".") && !Header.contains('/'))
    return "install g++, whose C++ library has it";
  return "if the build writes that file, or a submodule has it, get it first; "
         "otherwise name its folder with --extra-arg=-IFOLDER";
}

std::string launchcheck::cureFor(const Diagnostic &Error, const Job &J) {
  switch (Error.getID()) {
  case diag::err_pp_file_not_found:
    return cureForMissing(Error.getArgStdStr(0), J);
  case diag::err_pp_hash_error:
  case diag::err_undeclared_var_use:
  case diag::err_unknown_typename:
  case diag::err_no_member:
    return "a macro or the -std of your build may be missing: add it with "
           "--extra-arg=FLAG";
  default:
    return "mend it, or if your compiler accepts it, put it under '#ifndef "
           "__clang__', "
           "or list the file under 'exclude' in .launchcheck";
  }
}
