//===- Settings.cpp - What the options say --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Settings.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace launchcheck;

bool Settings::excludes(StringRef File) const {
  return any_of(Excluded, [&](const Exclusion &Each) {
    StringRef Below = File;
    if (!Below.consume_front(Each.Folder))
      return false;
    for (; !Below.empty(); Below = sys::path::parent_path(Below))
      if (Each.Pattern.match(Below))
        return true;
    return false;
  });
}

std::string Settings::cacheFolder() const {
  SmallString<128> Usual;
  if (!UsesCache)
    return "";
  return CacheFolder.empty() && sys::path::cache_directory(Usual)
             ? (Usual + "/launchcheck").str()
             : CacheFolder;
}

template <typename Enum>
static Failure choose(StringRef Value, std::string_view Names, Enum &Out) {
  std::vector<std::string_view> All = splitList(Names, '|');
  auto Found = find(All, std::string_view(Value));
  if (Found == All.end())
    return concat("bad value '", Value.str(), "', which is not one of ", Names);
  Out = Enum(Found - All.begin());
  return std::nullopt;
}

template <bool Settings::*Field>
static Failure setSwitch(Settings &S, StringRef Value) {
  if (!is_contained({"", "true", "false", "1", "0"}, Value.lower()))
    return concat("bad value '", Value.str(), "', which is not true or false");
  S.*Field = !Value.equals_insensitive("false") && Value != "0";
  return std::nullopt;
}

template <std::string Settings::*Field>
static Failure setText(Settings &S, StringRef Value) {
  S.*Field = Value;
  return std::nullopt;
}

static Failure disable(Settings &S, StringRef Rules) {
  Failure F = S.Analysis.Rules.setFromList(Rules, false);
  return F ? F : S.Analysis.Advised.setFromList(Rules, false);
}

static Failure setRegisters(Settings &S, StringRef Value) {
  if (!setSwitch<&Settings::MeasuresRegisters>(S, Value))
    return std::nullopt;
  S.RegisterFile = Value;
  return S.Analysis.Registers.read(S.RegisterFile);
}

static constexpr Option Options[] = {
    {"p", "path", "The compile database, or its folder", Option::Path,
     setText<&Settings::Database>},
    {"cmake-target", "name", "Check the files of one CMake target",
     Option::Text, setText<&Settings::CMakeTarget>},
    {"j", "count", "Files to check at once (default: one for each core)",
     Option::Text,
     [](Settings &S, StringRef Value) {
       return Value.getAsInteger(10, S.Parallel)
                  ? concat("'", Value.str(), "' is no count")
                  : Failure();
     }},
    {"disable", "rules", "Turn rules off, and their advice", Option::CommaList,
     disable, /*IsRepeatable=*/true, /*IsPerFile=*/true},
    {"enable", "rules", "Make each finding of these rules a warning",
     Option::CommaList,
     [](Settings &S, StringRef Rules) {
       return S.Analysis.Rules.setFromList(Rules, true);
     },
     /*IsRepeatable=*/true, /*IsPerFile=*/true},
    {"advice", "likely|all|none", "Which remarks to print (default: likely)",
     Option::Text,
     [](Settings &S, StringRef Value) {
       return choose(Value, "likely|all|none", S.Advice);
     }},
    {"profile", "file", "Weigh advice by the sizes that real runs reached",
     Option::Path,
     [](Settings &S, StringRef File) { return S.Runs.read(File.str()); },
     /*IsRepeatable=*/true},
    {"arch", "list", "Check for these targets, not the commands'",
     Option::CommaList,
     [](Settings &S, StringRef List) {
       S.Analysis.Targets.clear();
       return parseArchitectures(List, S.Analysis.Targets);
     },
     /*IsRepeatable=*/false, /*IsPerFile=*/true},
    {"library", "folder", "Report this code's launches at the calls into it",
     Option::Path,
     [](Settings &S, StringRef Folder) {
       return S.Analysis.Libraries.addFolder(Folder);
     },
     /*IsRepeatable=*/true, /*IsPerFile=*/true},
    {"extra-arg", "flag", "Add a Clang flag to each parse", Option::Text,
     [](Settings &S, StringRef Flag) {
       S.ExtraFlags.push_back(Flag.str());
       return Failure();
     },
     /*IsRepeatable=*/true, /*IsPerFile=*/true},
    {"registers", "file",
     "Count registers with the project's compiler, or read them from a file",
     Option::PathOrSwitch, setRegisters},
    {"write-registers", "file", "Count registers, and save the counts",
     Option::Path, setText<&Settings::NewRegisters>},
    {"baseline", "file", "Leave out the findings in this file", Option::Path,
     setText<&Settings::Baseline>},
    {"write-baseline", "file", "Accept today's findings", Option::Path,
     setText<&Settings::NewBaseline>},
    {"write-database", "folder",
     "Write the commands as Clang's, and check nothing", Option::Path,
     setText<&Settings::NewDatabase>},
    {"format", "text|json|sarif|markdown", "The form of the results",
     Option::Text,
     [](Settings &S, StringRef Value) {
       return choose(Value, "text|json|sarif|markdown", S.Format);
     }},
    {"o", "file", "Write the results here", Option::Path,
     setText<&Settings::Output>},
    {"fix", "", "Mend the source for each warning that has an exact fix",
     Option::Switch, setSwitch<&Settings::Fixes>},
    {"diff", "", "Print those fixes as a patch, and change nothing",
     Option::Switch, setSwitch<&Settings::PrintsPatch>},
    {"show-errors", "", "List all the errors of a file that does not parse",
     Option::Switch, setSwitch<&Settings::ListsErrors>},
    {"cache", "folder|false",
     "Keep each file's result here (default: ~/.cache/launchcheck)",
     Option::PathOrSwitch,
     [](Settings &S, StringRef Value) {
       if (setSwitch<&Settings::UsesCache>(S, Value)) {
         S.UsesCache = true;
         S.CacheFolder = Value;
       }
       return Failure();
     }},
    {"full-parse", "", "Parse each file whole and by itself, which is slower",
     Option::Switch, setSwitch<&Settings::ParsesAll>},
    {"exit-zero", "", "Exit with 0 whatever the files' results", Option::Switch,
     setSwitch<&Settings::ExitsZero>}};

ArrayRef<Option> launchcheck::allOptions() { return Options; }

Failure launchcheck::applySettings(ArrayRef<Assignment> Given, Settings &To) {
  // A rule that is named is an exception to "all".
  auto Rank = [](const Assignment *Each) {
    bool IsAllRules = Each->Of->Form == Option::CommaList &&
                      Each->Of->IsRepeatable && Each->Value == "all";
    return std::tuple(!IsAllRules, Each->Of, Each);
  };
  auto Ordered = to_vector(make_pointer_range(Given));
  sort(Ordered, [&](auto *A, auto *B) { return Rank(A) < Rank(B); });
  for (const Assignment &Each : make_pointee_range(Ordered))
    if (Failure F = Each.Of->Set(To, Each.Value))
      return concat(Each.Where.empty() ? (Each.Of->Name.size() > 1 ? "--" : "-")
                                       : Each.Where + ": ",
                    Each.Of->Name.str(), ": ", *F);
  return std::nullopt;
}
