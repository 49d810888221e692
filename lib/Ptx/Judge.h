//===- Judge.h - What a twin from PTX may contain -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_JUDGE_H
#define LAUNCHCHECK_LIB_PTX_JUDGE_H

#include "Linker.h"
#include "launchcheck/Twin/Meaning.h"

namespace launchcheck::ptx {

Judgement judge(const Reach &Code);

/// Why the code's constants cannot be read as global memory, or nothing.
std::string whyConstantsStay(const Reach &Code);

/// Whether a load that names no memory may read a constant.
bool convertsConstantAddress(const Reach &Code);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_JUDGE_H
