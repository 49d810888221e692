//===- Loans.h - Objects that unseen code gets as constants -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_MEMORY_LOANS_H
#define LAUNCHCHECK_LIB_ANALYSIS_MEMORY_LOANS_H

#include "Values/Term.h"
#include "llvm/ADT/DenseMap.h"

namespace launchcheck {

/// The program's unseen code has had an object as a constant, though it is
/// none.
struct Loan {
  /// The last such call.
  const clang::Expr *Call;
  /// An aggregate that is a constant in each part that the call cannot have
  /// left its mark on, since it was not made or the part was written again.
  const Term *Untouched;
};

/// For each read of such an object, by the outside memory and its address.
using LoansByRead = llvm::DenseMap<std::pair<const Term *, const Term *>, Loan>;

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_MEMORY_LOANS_H
