//===- Subcommands.cpp - The commands that need no compiler ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Subcommands.h"
#include "CodeScanning.h"
#include "Headroom.h"
#include "Listings.h"
#include "Output.h"
#include "launchcheck/Rules/Text.h"
#include <charconv>
#include <getopt.h>

using namespace launchcheck;

namespace {
struct Arguments {
  std::vector<std::string> Operands;
  OutputFormat Format = OutputFormat::Text;
  std::string Output;
  std::optional<size_t> HeadroomRows;
};
} // namespace

static int explain(const Arguments &Given) {
  if (Given.Operands.size() > 1)
    require("'explain' takes one rule");
  std::string Text;
  if (Given.Operands.empty())
    for (const RuleInfo &Info : AllRules)
      Text += concat(ruleId(Info.Id), ": ", Info.Summary, '\n');
  else if (std::optional<Rule> Named = parseRule(Given.Operands[0]))
    require(readRulePage(*Named, Text));
  else
    require(unknownRuleMessage(Given.Operands[0]));
  require(printText(Text));
  return Clean;
}

static int showLimits(const Arguments &Given) {
  if (Given.Operands.empty())
    require("'limits' needs an architecture, such as sm_90");
  std::vector<Device> Devices;
  for (const std::string &Name : Given.Operands)
    require(parseArchitectures(Name, Devices));
  for (const Device &D : Devices)
    require(printText(formatLimits(D)));
  return Clean;
}

static std::string describeProfile(const Profile &Kernels,
                                   const Arguments &Given) {
  constexpr size_t UsualRows = 10;
  bool AsMarkdown = Given.Format == OutputFormat::Markdown;
  if (Kernels.kernels().empty() ||
      (Given.Format != OutputFormat::Text && !AsMarkdown))
    return "";
  return formatHeadroom(Kernels, Given.HeadroomRows.value_or(UsualRows),
                        AsMarkdown) +
         (Given.HeadroomRows || AsMarkdown ? "" : formatKernelTable(Kernels));
}

static int report(const Arguments &Given) {
  if (Given.Operands.empty())
    require("'report' needs a log, a profile or a results file");
  Results All;
  for (const std::string &Path : Given.Operands)
    require(All.readAny(Path));
  mergeResults(All);
  // Code scanning refuses a result with no file.
  for (Finding &F : All.Findings)
    if (F.Where.File.empty() && Given.Format == OutputFormat::SARIF)
      F.Where.File = Given.Operands.front();
  require(printResults(All, Given.Format, Given.Output,
                       describeProfile(All.Kernels, Given)));
  return !All.Findings.empty()  ? HasFindings
         : All.Problems.empty() ? Clean
                                : CouldNotCheck;
}

static OutputFormat parseFormat(std::string_view Name) {
  std::string Known;
  for (auto [Each, Format] : {std::pair("text", OutputFormat::Text),
                              {"json", OutputFormat::JSON},
                              {"sarif", OutputFormat::SARIF},
                              {"markdown", OutputFormat::Markdown}}) {
    if (Name == Each)
      return Format;
    Known += concat(Known.empty() ? "" : "|", Each);
  }
  require(concat("bad value '", Name, "' for --format, which takes ", Known));
  return {};
}

static size_t parseRows(std::string_view Text) {
  size_t Rows = 0;
  if (std::from_chars(Text.begin(), Text.end(), Rows).ptr != Text.end() ||
      !Rows)
    require(concat("bad value '", Text,
                   "' for --headroom, which takes a number of rows"));
  return Rows;
}

/// Each option takes one dash or two, as LLVM's do in the rest of launchcheck.
static Arguments parseArguments(int Argc, char **Argv, bool IsReport) {
  static constexpr option Options[] = {
      {"help", no_argument, nullptr, 'h'},
      {"h", no_argument, nullptr, 'h'},
      {"version", no_argument, nullptr, 'v'},
      {"format", required_argument, nullptr, 'f'},
      {"headroom", required_argument, nullptr, 'r'},
      {"o", required_argument, nullptr, 'o'},
      {}};
  Arguments Given;
  for (int Key;
       (Key = getopt_long_only(Argc, Argv, ":", Options, nullptr)) >= 0;) {
    if (Key == 'h' || Key == 'v') {
      require(printText(Key == 'h' ? SubcommandHelp + 1
                                   : "launchcheck " LAUNCHCHECK_VERSION "\n"));
      std::exit(Clean);
    }
    if (Key == '?' || !IsReport)
      require(concat("unknown option '", Argv[optind - 1], "' for '", Argv[0],
                     "'; --help lists the options"));
    if (Key == ':')
      require(concat("'", Argv[optind - 1], "' needs a value"));
    if (Key == 'f')
      Given.Format = parseFormat(optarg);
    else if (Key == 'r')
      Given.HeadroomRows = parseRows(optarg);
    else
      Given.Output = optarg;
  }
  Given.Operands.assign(Argv + optind, Argv + Argc);
  return Given;
}

std::optional<int> launchcheck::runSubcommand(int Argc, char **Argv) {
  for (auto [Name, Run] :
       {std::pair<std::string_view, decltype(&report)>("report", report),
        {"explain", explain},
        {"limits", showLimits}})
    if (Argc > 1 && Argv[1] == Name)
      return Run(parseArguments(Argc - 1, Argv + 1, Run == report));
  return std::nullopt;
}
