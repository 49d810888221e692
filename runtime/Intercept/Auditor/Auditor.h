//===- Auditor.h - What the auditor's files share -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The auditor is in every process under launchcheck-run, so it uses the C
// library alone.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_AUDITOR_AUDITOR_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_AUDITOR_AUDITOR_H

#include <link.h>

namespace launchcheck::auditor {

/// One of our variables as it was at the start, or null. A program may reuse
/// the environment's memory for its title.
const char *variableAtStart(const char *Name);

/// Returns a function that stands for \p Real. Its first call loads the runtime
/// and asks that what to call.
void *thunkFor(const char *Name, void *Real);

/// Makes the loader show us the object's uses of CUDA's functions that bypass
/// the PLT, as under -fno-plt. The object is not relocated yet.
void exposeDirectReferences(const link_map &Object);

/// Whether the object leaves a function that may be hooked to the loader.
bool linksToCuda(const link_map &Object);

/// Says that some launches are not seen, and keeps the run from passing.
void warnUnseen(const char *What, const char *Detail);

} // namespace launchcheck::auditor

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_AUDITOR_AUDITOR_H
