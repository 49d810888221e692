//===- OptionsFuzzer.cpp - The runtime's options --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fuzzer.h"
#include "Report/Options.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

bool holdsFor(std::string_view Input) {
  Options Parsed;
  Parsed.parse(concat("help=1:", Input));
  // With no quote to hide it, a later option wins whatever came before.
  Options Later;
  Later.parse(concat(Input, ":exitcode=7"));
  return Parsed.ExitCode >= 0 && Parsed.ExitCode <= 255 &&
         !contains(expandPath(Parsed.LogPath), "%p") &&
         (Later.ExitCode == 7 || Input.find_first_of("\"'") != Input.npos);
}
