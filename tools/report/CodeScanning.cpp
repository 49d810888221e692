//===- CodeScanning.cpp - SARIF for the repository at hand ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CodeScanning.h"
#include "../Installation.h"
#include "launchcheck/Rules/Text.h"
#include <regex>
#include <utility>

using namespace launchcheck;
namespace fs = std::filesystem;

Failure launchcheck::readRulePage(Rule R, std::string &Page) {
  return readFile(
      installed(concat("share/launchcheck/rules/", ruleInfo(R).Name, ".md")),
      Page);
}

static RuleHelp helpFrom(std::string_view Page) {
  // The heading is the rule's id, and links between pages lead nowhere there.
  static const std::regex Link(R"(\[([^\]]*)\]\([^)]*\.md[^)]*\))"),
      Markup("```.*\n|`|(\n)#+ ");
  Page.remove_prefix(std::min(Page.find('\n'), Page.size()));
  std::string Markdown =
      std::regex_replace(std::string(trim(Page)), Link, "$1");
  return {Markdown, std::regex_replace(Markdown, Markup, "$1")};
}

/// The work tree that holds \p Path, or empty. A submodule is part of its
/// owner.
static fs::path repositoryOf(fs::path Path) {
  for (; Path.has_relative_path(); Path = Path.parent_path()) {
    std::error_code Ignored;
    std::string Link;
    if (fs::is_directory(Path / ".git", Ignored) ||
        (!readFile(Path / ".git", Link) && !contains(Link, ".git/modules/")))
      return Path;
  }
  return {};
}

/// A build folder may lie outside the repository, and then a finding shows it.
static fs::path findRoot(const fs::path &Here, const Results &R) {
  fs::path Root = repositoryOf(Here);
  std::string_view Tried;
  for (const std::vector<Finding> *List : {&R.Findings, &R.Remarks})
    for (const Finding &F : *List)
      if (Root.empty() && std::exchange(Tried, F.Where.File) != F.Where.File)
        Root = repositoryOf(F.Where.File);
  return Root.empty() ? Here : Root;
}

std::string launchcheck::toCodeScanning(Results R) {
  std::error_code Ignored;
  fs::path Here = fs::current_path(Ignored);
  // A log has the paths that the compiler was given.
  std::map<std::string, std::string> Known;
  auto Resolve = [&](std::string &File) {
    auto [It, IsNew] = Known.try_emplace(File, File);
    if (IsNew && fs::exists(File, Ignored))
      It->second = fs::canonical(File, Ignored);
    File = It->second;
  };
  for (std::vector<Finding> *List : {&R.Findings, &R.Remarks})
    for (Finding &F : *List) {
      Resolve(F.Where.File);
      for (Note &N : F.Notes)
        Resolve(N.Where.File);
    }
  for (std::vector<Problem> *List : {&R.Problems, &R.Notices})
    for (Problem &P : *List)
      Resolve(P.File);
  RulePages Pages;
  for (const RuleInfo &Info : AllRules) {
    std::string Page;
    if (Failure F = readRulePage(Info.Id, Page))
      R.Notices.push_back({"", "a rule has no help: " + *F});
    Pages[size_t(Info.Id)] = helpFrom(Page);
  }
  return R.toSARIF(findRoot(Here, R), Pages);
}
