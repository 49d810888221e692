//===- Fuzzer.h - What each fuzz target defines ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TEST_FUZZ_FUZZER_H
#define LAUNCHCHECK_TEST_FUZZ_FUZZER_H

#include <string_view>

/// Runs a parser, and returns whether its result has the right properties.
bool holdsFor(std::string_view Input);

#endif // LAUNCHCHECK_TEST_FUZZ_FUZZER_H
