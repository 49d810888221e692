//===- ForFindings.h - The only way to read a presumption -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No header includes this one, and no file that a proof rests on does.
// test/Layout holds that.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_FORFINDINGS_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_FORFINDINGS_H

#include "Values/Term.h"

namespace launchcheck {

class ForFindings {
public:
  static const Term *value(Presumed P) { return P.Value; }
  static bool isStrong(Presumed P) { return P.IsStrong; }
  static bool isStrong(const Term *T) {
    const auto *U = llvm::dyn_cast<UnknownTerm>(T);
    return U && U->IsStrong;
  }

  /// The value that findings take \p T to have. Null if it has none.
  static const Term *presumptionOf(const Term *T) {
    const auto *U = llvm::dyn_cast<UnknownTerm>(T);
    return U ? U->Presumption : nullptr;
  }

  /// As unknownsOf, with each presumption in the place of its unknown.
  static Unknowns unknownsOf(llvm::ArrayRef<const Term *> Roots,
                             bool OnlyStrong = false);

  /// Those of them that a witness can choose.
  static Unknowns freeUnknownsOf(llvm::ArrayRef<const Term *> Roots);
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_FORFINDINGS_H
