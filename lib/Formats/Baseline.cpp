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

static JSON entry(const Finding &F, const std::string &BaselinePath) {
  std::error_code Ignored;
  std::filesystem::path Folder =
      std::filesystem::absolute(BaselinePath, Ignored).parent_path();
  return {{"file",
           std::filesystem::proximate(F.Where.File, Folder, Ignored).string()},
          {"rule", ruleId(F.Id)},
          {"source", trim(F.SourceLine)}};
}

/// Without white space, so that reformatting a line keeps its entry.
static std::string identity(const JSON &Entry) {
  std::string Source = Entry.at("source");
  Source.erase(std::remove_if(Source.begin(), Source.end(),
                              [](unsigned char C) { return std::isspace(C); }),
               Source.end());
  return dump(JSON::array({Entry.at("file").get<std::string>(),
                           Entry.at("rule").get<std::string>(), Source}),
              -1);
}

Failure launchcheck::writeBaseline(const std::string &Path,
                                   const std::vector<Finding> &Findings) {
  JSON Document = newDocument(Format);
  JSON &List = Document["findings"] = JSON::array();
  for (const Finding &F : Findings)
    List.push_back(entry(F, Path));
  return replaceFile(Path, dump(Document, 1) + '\n');
}

Failure launchcheck::applyBaseline(const std::string &Path,
                                   std::vector<Finding> &Findings) {
  std::string Text;
  if (Failure F = readFile(Path, Text))
    return F;
  return parseDocument(Text, Format, Path, [&](const JSON &Document) {
    std::map<std::string, int> Accepted;
    for (const JSON &Entry : Document.at("findings"))
      ++Accepted[identity(Entry)];
    std::vector<Finding> New;
    for (const Finding &F : Findings)
      if (Accepted[identity(entry(F, Path))]-- <= 0)
        New.push_back(F);
    Findings = std::move(New);
  });
}
