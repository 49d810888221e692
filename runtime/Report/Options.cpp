//===- Options.cpp - The runtime's options --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Options.h"
#include "launchcheck/Rules/Text.h"
#include <charconv>
#include <filesystem>
#include <iomanip>
#include <unistd.h>

using namespace launchcheck;

namespace {
struct OptionRow {
  std::string_view Name;
  /// The accepted values: a list of choices, or a word for their kind.
  std::string_view Values;
  std::string_view Help;
  /// \p Choice is the value's index in the list. Returns false on a bad value.
  bool (*Set)(Options &O, std::string_view Value, int Choice);
  /// In place of Set, for an option that adds up. Returns a message on a bad
  /// value.
  std::optional<std::string> (*Add)(Options &O, std::string_view Value);
};
} // namespace

/// The program may change its directory before the file is written.
template <std::string Options::*Path>
static bool setPath(Options &O, std::string_view Value, int) {
  std::error_code Error;
  O.*Path = std::filesystem::absolute(Value, Error);
  return !Error;
}

template <auto Member, typename Type>
static bool setChoice(Options &O, std::string_view, int Choice) {
  O.*Member = Type(Choice);
  return true;
}

static constexpr OptionRow Table[] = {
    {"mode", "report|repair|abort", "what to do with a faulty launch",
     setChoice<&Options::ChosenMode, Mode>},
    {"exitcode", "0..255", "replaces exit status 0 after a finding (default 1)",
     [](Options &O, std::string_view Value, int) {
       uint8_t Code = 0;
       auto [End, Error] = std::from_chars(Value.begin(), Value.end(), Code);
       if (End != Value.end() || Error != std::errc())
         return false;
       O.ExitCode = Code;
       return true;
     }},
    {"log_path", "FILE", "also append findings here; %p is the process id",
     setPath<&Options::LogPath>},
    {"profile", "FILE", "add each kernel's resources and launches to this file",
     setPath<&Options::ProfilePath>},
    {"suppressions", "FILE", "ignore the findings that this file lists",
     setPath<&Options::SuppressionsPath>},
    {"library", "DIR",
     "report this code's launches at the calls into it; may be repeated",
     nullptr,
     [](Options &O, std::string_view Value) {
       return O.Libraries.addFolder(Value);
     }},
    {"frames", "user|all", "'all' also shows the calls within libraries",
     setChoice<&Options::ShowsAllFrames, bool>},
    {"empty", "report|skip", "what to do with a launch that has no threads",
     setChoice<&Options::SkipEmpty, bool>},
    {"arch", "sm_NN,...", "also report what would fail on these architectures",
     [](Options &O, std::string_view Value, int) {
       return !parseArchitectures(Value, O.OtherTargets);
     }},
    {"force_twin", "none|flatten|fold|split|cap",
     "for testing: run valid launches through twins",
     setChoice<&Options::Forced, ForcedTwin>},
    {"help", "0|1", "list these options", setChoice<&Options::Help, bool>}};

static const OptionRow *findOption(std::string_view Name) {
  for (const OptionRow &Row : Table)
    if (Row.Name == Name)
      return &Row;
  return nullptr;
}

std::optional<std::string> Options::set(std::string_view Name,
                                        std::string_view Value) {
  const OptionRow *Row = findOption(Name);
  if (!Row)
    return concat("unknown option '", Name, "'");
  if (Row->Add && !Value.empty())
    return Row->Add(*this, Value);
  std::vector<std::string_view> Choices = splitList(Row->Values, '|');
  auto Choice = std::find(Choices.begin(), Choices.end(), Value);
  if (Value.empty() || (Choices.size() > 1 && Choice == Choices.end()) ||
      !Row->Set(*this, Value, Choice - Choices.begin()))
    return concat("bad value '", Value, "' for option '", Name,
                  "', which takes ", Row->Values);
  return std::nullopt;
}

/// Each name with its value.
static std::vector<std::pair<std::string, std::string>>
splitItems(std::string_view Text) {
  std::vector<std::string> Items(1);
  char Quote = 0;
  for (char C : Text) {
    std::string &Item = Items.back();
    if (Quote ? C == Quote
              : (C == '"' || C == '\'') && !Item.empty() && Item.back() == '=')
      Quote = Quote ? 0 : C;
    else if (C == ':' && !Quote)
      Items.emplace_back();
    else
      Item += C;
  }
  std::vector<std::pair<std::string, std::string>> Pairs;
  for (std::string_view Item : Items)
    if (size_t Equals = Item.find('='); !trim(Item).empty())
      Pairs.emplace_back(trim(Item.substr(0, Equals)),
                         Equals == Item.npos ? ""
                                             : trim(Item.substr(Equals + 1)));
  return Pairs;
}

std::vector<std::string> Options::parse(std::string_view Text) {
  std::vector<std::string> Messages;
  for (const auto &[Name, Value] : splitItems(Text))
    if (auto Message = set(Name, Value))
      Messages.push_back(*Message);
  return Messages;
}

std::string Options::item(std::string_view Name, std::string_view Value) {
  char Quote = contains(Value, "\"") ? '\'' : '"';
  return concat(':', Name, '=', Quote, Value, Quote);
}

std::string Options::withAbsolutePaths(std::string_view Text) {
  std::string Whole;
  std::error_code Ignored;
  for (const auto &[Name, Value] : splitItems(Text)) {
    const OptionRow *Row = findOption(Name);
    bool IsPath = Row && (Row->Values == "FILE" || Row->Values == "DIR");
    Whole +=
        item(Name, IsPath ? std::filesystem::absolute(Value, Ignored).string()
                          : Value);
  }
  return Whole;
}

std::string Options::help(std::string_view Prefix) {
  std::string Text;
  for (const OptionRow &Row : Table)
    Text += concat("  ", Prefix, Row.Name, '=', Row.Values, "\n      ",
                   Row.Help, '\n');
  return Text;
}

std::string launchcheck::expandPath(std::string Path) {
  for (size_t At; (At = Path.find("%p")) != Path.npos;)
    Path.replace(At, 2, std::to_string(getpid()));
  return Path;
}
