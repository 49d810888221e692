//===- PluginOptions.cpp - The plugin's arguments -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PluginOptions.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

Failure PluginOptions::set(llvm::StringRef Argument) {
  auto [Name, Value] = Argument.split('=');
  if ((Name == "enable" || Name == "disable") && !Value.empty())
    return Analysis.Rules.setFromList(Value, Name == "enable");
  if (Name == "arch")
    return parseArchitectures(Value, Analysis.Targets);
  if (Name == "library" && !Value.empty())
    return Analysis.Libraries.addFolder(Value);
  if (Name == "registers" && !Value.empty())
    return Analysis.Registers.read(Value.str());
  if (Argument == "error")
    FindingsAreErrors = true;
  else if (Argument == "remarks")
    Remarks = true;
  else if (Argument == "instrument")
    Instrument = true;
  else if (Argument == "instrument=all")
    Instrument = InstrumentProved = true;
  else if (Argument == "repair")
    Instrument = Repair = true;
  else if (Argument == "no-capped-twins")
    CappedTwins = false;
  else
    return concat(
        "unknown option '", Argument.str(),
        "'; the options are enable=RULES, disable=RULES, error, arch=LIST, "
        "registers=FILE, library=DIR, "
        "remarks, instrument, instrument=all, repair and no-capped-twins");
  return std::nullopt;
}
