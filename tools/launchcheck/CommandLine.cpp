//===- CommandLine.cpp - The arguments of launchcheck ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CommandLine.h"
#include "../report/Subcommands.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include <list>

using namespace llvm;
using namespace launchcheck;

bool CommandLine::parse(ArrayRef<const char *> Arguments) {
  cl::OptionCategory Ours("launchcheck options");
  cl::extrahelp Subcommands(SubcommandHelp);
  cl::list<std::string> Named(
      cl::Positional, cl::desc("[file or folder...] [-- compiler flag...]"));
  std::list<cl::list<std::string>> Values;
  std::list<cl::opt<bool>> Switches;
  for (const Option &Each : allOptions())
    if (Each.Form == Option::Switch)
      Switches.emplace_back(Each.Name, cl::desc(Each.Help), cl::cat(Ours),
                            cl::callback([&](const bool &IsOn) {
                              Given.push_back({&Each, IsOn ? "true" : "false"});
                            }));
    else
      Values.emplace_back(Each.Name, cl::desc(Each.Help),
                          cl::value_desc(Each.ValueName), cl::cat(Ours),
                          Each.Form == Option::PathOrSwitch ? cl::ValueOptional
                                                            : cl::ValueRequired,
                          Each.Name == "j" ? cl::Prefix : cl::NormalFormatting,
                          cl::callback([&](const std::string &Value) {
                            Given.push_back({&Each, Value});
                          }));
  cl::HideUnrelatedOptions(Ours);
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "launchcheck " LAUNCHCHECK_VERSION
           ", for Clang " LAUNCHCHECK_LLVM_MAJOR "\n";
  });

  const auto *Dashes = find(Arguments, StringRef("--"));
  for (StringRef Word : make_range(Arguments.begin() + 1, Dashes))
    if (Word.starts_with("-D") || Word.starts_with("-I") ||
        Word.starts_with("-std=") || Word.starts_with("-gencode")) {
      errs() << "launchcheck: error: '" << Word
             << "' is a compiler's flag: put it after the files and '--'\n";
      return false;
    }
  if (!cl::ParseCommandLineOptions(
          Dashes - Arguments.begin(), Arguments.data(),
          "Checks the CUDA kernel launches of a project.\n", &errs()))
    return false;
  Paths.assign(Named.begin(), Named.end());
  if (Dashes == Arguments.end())
    return true;
  std::vector<std::string> Rest(Dashes + 1, Arguments.end());
  // With no file before it, "--" only ends the options.
  if (Paths.empty() && all_of(Rest, [](const std::string &Word) {
        return sys::fs::exists(Word);
      }))
    Paths = std::move(Rest);
  else
    CompilerFlags = std::move(Rest);
  return true;
}

std::optional<std::string> CommandLine::valueOf(StringRef Name) const {
  for (const Assignment &Each : reverse(Given))
    if (Each.Of->Name == Name)
      return Each.Value;
  return std::nullopt;
}
