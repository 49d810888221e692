//===- Outside.h - Code that asks the machine or the input ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_OUTSIDE_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_OUTSIDE_H

#include "Engine/Run.h"

namespace launchcheck {

/// Whether \p Code calls the driver or reads input, by itself or a few calls
/// down. What it finds out is about the machine or the input, so a fatal check
/// of that passes in any ordinary run. \p Code may be null.
bool asksOutside(const clang::Stmt *Code, FileContext &File);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_OUTSIDE_H
