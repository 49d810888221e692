//===- Options.cpp - The options that ptxas was given ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "launchcheck/Ptx/Program.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;
using namespace launchcheck::ptx;

Failure AssemblerOptions::parse(std::string_view Text) {
  std::string Spaced(Text);
  std::replace(Spaced.begin(), Spaced.end(), '=', ' ');
  std::vector<std::string_view> Words = splitList(Spaced, ' ');
  for (size_t I = 0; I < Words.size(); ++I) {
    std::string_view Option = Words[I], Value;
    std::string_view Name =
        Option.substr(std::min(Option.find_first_not_of('-'), Option.size()));
    if (I + 1 < Words.size() && !startsWith(Words[I + 1], "-"))
      Value = Words[++I];
    if (isOneOf(Name, "O0 O1 O2 O3"))
      OptimizationLevel = leadingNumber(Name.substr(1));
    else if (isOneOf(Name, "O opt-level"))
      OptimizationLevel = leadingNumber(Value);
    else if (isOneOf(Name, "g device-debug"))
      OptimizationLevel = 0;
    else if (Name == "maxrregcount" && leadingNumber(Value))
      MaxRegisters = leadingNumber(Value);
    else if (Name == "fmad")
      Contracts &= Value == "true";
    else if (isOneOf(Name, "dlcm def-load-cache") && isOneOf(Value, "ca cg"))
      CachesInL1 = CachesInL1.value_or(true) && Value == "ca";
    else if (!startsWith(Name, "warn") &&
             !isOneOf(Name, "allow-expensive-optimizations arch c "
                            "compile-only disable-warnings "
                            "dont-merge-basicblocks generate-line-info "
                            "gpu-name lineinfo m m64 machine no-bb-merge "
                            "ret-end return-at-end "
                            "split-compile suppress-debug-info "
                            "suppress-stack-size-warning v verbose w Werror"))
      return concat("the kernel was compiled with the ptxas option '", Option,
                    "', which a twin cannot be given; drop it");
  }
  return std::nullopt;
}
