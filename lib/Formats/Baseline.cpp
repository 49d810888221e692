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

namespace {
/// Gives files relative to a baseline, and asks the file system once for each.
class RelativePaths {
public:
  explicit RelativePaths(const std::string &Baseline)
      : Folder(std::filesystem::absolute(Baseline, Ignored).parent_path()) {}

  const std::string &of(const std::string &File) {
    auto [It, IsNew] = Known.try_emplace(File);
    if (IsNew)
      It->second = std::filesystem::proximate(File, Folder, Ignored);
    return It->second;
  }

private:
  std::error_code Ignored;
  std::filesystem::path Folder;
  std::map<std::string, std::string> Known;
};
} // namespace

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

Failure launchcheck::applyBaseline(const std::string &Path,
                                   std::vector<Finding> &Findings) {
  std::string Text;
  if (Failure F = readFile(Path, Text))
    return F;
  return parseDocument(Text, Format, Path, [&](const ParsedJSON &Document) {
    std::map<std::string, int> Accepted;
    for (const ParsedJSON &Entry : readList(Document, "findings"))
      ++Accepted[identity(Entry.at("file"), Entry.at("rule"),
                          Entry.at("source"))];
    RelativePaths Files(Path);
    auto Entries = [&](const Finding &F, const Place &Where,
                       const std::string &Source) {
      return Accepted.find(
          identity(Files.of(Where.File), ruleId(F.Id), Source));
    };
    std::vector<Finding> New;
    for (Finding &F : Findings) {
      // An entry for a framework's line stands for every call that leads there.
      if (F.Launch &&
          Entries(F, F.Launch->Where, F.Launch->SourceLine) != Accepted.end())
        continue;
      if (auto Own = Entries(F, F.Where, F.SourceLine);
          Own == Accepted.end() || Own->second-- <= 0)
        New.push_back(std::move(F));
    }
    Findings = std::move(New);
  });
}
