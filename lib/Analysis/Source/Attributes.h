//===- Attributes.h - What attributes mean to the analysis ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_ATTRIBUTES_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_ATTRIBUTES_H

#include "clang/AST/DeclBase.h"

namespace launchcheck {

/// In increasing order.
enum class AttributeEffect {
  None,
  /// Code that the file does not show may use it.
  UsedUnseen,
  /// It may not mean what its definition says.
  Unknown
};

/// Of all the attributes of a function or variable.
AttributeEffect effectOfAttributes(const clang::Decl *D);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_ATTRIBUTES_H
