//===- Baseline.cpp - Findings that are accepted --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Formats/Baseline.h"
#include "JSON.h"
#include <filesystem>

using namespace launchcheck;

static constexpr const char *Format = "launchcheck-baseline";

RelativePaths::RelativePaths(const std::string &Baseline) {
  std::error_code Ignored;
  Folder = std::filesystem::absolute(Baseline, Ignored).parent_path();
}

const std::string &RelativePaths::of(const std::string &File) {
  auto [It, IsNew] = Known.try_emplace(File);
  if (std::error_code Ignored; IsNew)
    It->second = std::filesystem::proximate(File, Folder, Ignored);
  return It->second;
}

/// Without white space, so that reformatting a line keeps its entry.
static std::string identity(const std::string &File, const std::string &RuleId,
                            std::string Source) {
  Source.erase(std::remove_if(Source.begin(), Source.end(),
                              [](unsigned char C) { return std::isspace(C); }),
               Source.end());
  // Findings hold only the start of a long line, and older baselines all of it.
  Source.resize(std::min(Source.size(), Finding::MaxSourceBytes / 4));
  return dump(JSON::array({File, RuleId, Source}), -1);
}

Failure launchcheck::writeBaseline(const std::string &Path,
                                   const std::vector<Finding> &Findings) {
  RelativePaths Files(Path);
  JSON Document = newDocument(Format);
  JSON &List = Document["findings"] = JSON::array();
  for (const Finding &F : Findings)
    List.push_back({{"file", Files.of(F.Where.File)},
                    {"rule", ruleId(F.Id)},
                    {"source", trim(F.SourceLine)}});
  return replaceFile(Path, dump(Document, 1) + '\n');
}

Failure Baseline::read(const std::string &Path) {
  std::string Text;
  if (Failure F = readFile(Path, Text))
    return F;
  Files = RelativePaths(Path);
  return parseDocument(Text, Format, Path, [&](const ParsedJSON &Document) {
    for (const ParsedJSON &Entry : readList(Document, "findings"))
      ++Entries[identity(Entry.at("file"), Entry.at("rule"),
                         Entry.at("source"))];
  });
}

int *Baseline::entriesFor(Rule Id, const PlacedLine &Line) {
  auto It = Entries.find(
      identity(Files.of(Line.Where.File), ruleId(Id), Line.SourceLine));
  return It == Entries.end() ? nullptr : &It->second;
}

bool Baseline::accept(const Finding &F) {
  if (Entries.empty())
    return false;
  auto IsListed = [&](const PlacedLine &Line) {
    return entriesFor(F.Id, Line);
  };
  // An entry for a framework's line stands for every call that leads there.
  if (F.Launch && IsListed(*F.Launch))
    return true;
  if (int *Left = entriesFor(F.Id, {F.Where, F.SourceLine});
      Left && (*Left)-- > 0)
    return true;
  return !F.Launches.empty() &&
         std::all_of(F.Launches.begin(), F.Launches.end(), IsListed);
}
