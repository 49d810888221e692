//===- SARIF.cpp - Findings as SARIF 2.1.0 --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's SARIF writer needs a SourceManager, which findings that were merged
// across files, or made at run time, do not have.
//
//===----------------------------------------------------------------------===//

#include "JSON.h"
#include "launchcheck/Formats/Results.h"
#include <numeric>

using namespace launchcheck;

static std::string encodeURI(std::string_view Path) {
  constexpr const char *Hex = "0123456789ABCDEF";
  std::string URI;
  for (unsigned char C : Path) {
    if ((C < 128 && std::isalnum(C)) || contains("/-._~", std::string(1, C)))
      URI += C;
    else
      URI += {'%', Hex[C >> 4], Hex[C & 15]};
  }
  return URI;
}

/// \p Root ends with a slash.
static JSON artifact(const std::string &File, const std::string &Root) {
  if (startsWith(File, Root))
    return {{"uri", encodeURI(File.substr(Root.size()))},
            {"uriBaseId", "SRCROOT"}};
  return {{"uri", (startsWith(File, "/") ? "file://" : "") + encodeURI(File)}};
}

/// \p P has a file. Code scanning needs a line, so the first stands for all.
static JSON location(const Place &P, const std::string &Root) {
  JSON Region = {{"startLine", std::max(P.Line, 1U)}};
  if (P.Line && P.Column)
    Region["startColumn"] = P.Column;
  return {{"physicalLocation",
           {{"artifactLocation", artifact(P.File, Root)}, {"region", Region}}}};
}

/// SARIF reads braces as placeholders and brackets as links.
static std::string escape(std::string_view Text, bool InLink = false) {
  std::string Escaped;
  for (char C : Text) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (C == '[' || C == ']' || (C == '\\' && InLink))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

static JSON message(std::string_view Text) { return {{"text", escape(Text)}}; }

static JSON rule(const RuleInfo &Info, RuleHelp Help) {
  if (Help.Text.empty())
    Help.Text = Help.Markdown = Info.Summary;
  std::string Description = Help.Text.substr(0, Help.Text.find("\n\n"));
  std::replace(Description.begin(), Description.end(), '\n', ' ');
  bool IsCertain = Info.isOnByDefault(), IsAdvice = Info.When == Stage::Advice;
  return {{"id", ruleId(Info.Id)},
          {"name", Info.Name},
          {"shortDescription", message(Info.Summary)},
          {"fullDescription", message(Description)},
          {"help", {{"text", Help.Text}, {"markdown", Help.Markdown}}},
          {"defaultConfiguration",
           {{"enabled", IsCertain || IsAdvice},
            {"level", IsAdvice ? "note" : "warning"}}},
          {"properties",
           {{"tags", JSON::array({"correctness", "cuda"})},
            {"precision", IsCertain ? "very-high" : "medium"},
            {"problem.severity", IsCertain ? "error" : "warning"}}}};
}

/// FNV-1a, since the value must not change with the C++ library.
static std::string hashIgnoringSpace(std::string_view Text) {
  uint64_t Hash = 0xCBF29CE484222325;
  for (unsigned char C : Text)
    if (!std::isspace(C))
      Hash = (Hash ^ C) * 0x100000001B3;
  return concat(std::hex, Hash);
}

/// As in a baseline, a finding is known by its rule, its file and the text of
/// its line. Those that share all three are numbered from the top.
static std::vector<std::string> fingerprints(const std::vector<Finding> &All,
                                             const std::string &Root) {
  std::vector<size_t> Order(All.size());
  std::iota(Order.begin(), Order.end(), 0);
  std::sort(Order.begin(), Order.end(), [&](size_t A, size_t B) {
    return std::pair(All[A].Where.key(), A) < std::pair(All[B].Where.key(), B);
  });
  std::vector<std::string> Prints(All.size());
  std::map<std::string, unsigned> Seen;
  for (size_t I : Order) {
    const Finding &F = All[I];
    std::string Hash = hashIgnoringSpace(
        concat(ruleId(F.Id), artifact(F.Where.File, Root)["uri"],
               F.SourceLine.empty() ? F.Kernel : F.SourceLine));
    Prints[I] = concat(Hash, ':', ++Seen[Hash]);
  }
  return Prints;
}

/// Our columns count bytes, and SARIF's count characters.
static unsigned characterColumn(std::string_view Line, unsigned Column) {
  std::string_view Before = Line.substr(0, Column ? Column - 1 : 0);
  return Column - std::count_if(Before.begin(), Before.end(),
                                [](char C) { return (C & 0xC0) == 0x80; });
}

/// Byte offsets need no second read of the file, and no care for its encoding.
static JSON fix(const Finding &F, const std::string &Root) {
  std::map<std::string, JSON> ByFile;
  for (const Edit &E : F.Edits)
    ByFile[E.File].push_back(
        {{"deletedRegion",
          {{"byteOffset", E.Offset}, {"byteLength", E.Length}}},
         {"insertedContent", {{"text", E.Text}}}});
  JSON Changes = JSON::array();
  for (auto &[File, Replacements] : ByFile)
    Changes.push_back({{"artifactLocation", artifact(File, Root)},
                       {"replacements", std::move(Replacements)}});
  return {{"artifactChanges", std::move(Changes)}};
}

static JSON result(const Finding &F, const std::string &Fingerprint,
                   const std::string &Root) {
  // Code scanning shows a related location only where the message links to it.
  std::string Text = escape(F.Message);
  JSON Related = JSON::array();
  for (const Note &N : F.Notes) {
    if (N.Where.File.empty()) {
      Text += ".\n" + escape(N.Message);
      continue;
    }
    JSON &Entry = Related.emplace_back(location(N.Where, Root));
    Entry["id"] = Related.size();
    Entry["message"] = message(N.Message);
    Text += concat(".\n[", escape(N.Message, /*InLink=*/true), "](",
                   Related.size(), ')');
  }
  JSON Result = {
      {"ruleId", ruleId(F.Id)},
      {"ruleIndex", int(F.Id)},
      {"level", F.Level == Severity::Remark ? "note" : severityName(F.Level)},
      {"message", {{"text", Text}}},
      {"partialFingerprints", {{"primaryLocationLineHash", Fingerprint}}},
      {"relatedLocations", std::move(Related)}};
  if (!F.Edits.empty())
    Result["fixes"].push_back(fix(F, Root));
  if (F.Where.File.empty())
    return Result;
  JSON &Where = Result["locations"].emplace_back(
      location({F.Where.File, F.Where.Line,
                characterColumn(F.SourceLine, F.Where.Column)},
               Root));
  if (F.Where.Line && F.EndColumn)
    Where["physicalLocation"]["region"]["endColumn"] =
        characterColumn(F.SourceLine, F.EndColumn);
  return Result;
}

std::string Results::toSARIF(std::string Root, const RulePages &Pages) const {
  if (Root != "/")
    Root += '/';
  JSON Rules = JSON::array(), List = JSON::array(),
       Notifications = JSON::array();
  for (const RuleInfo &Info : AllRules)
    Rules.push_back(rule(Info, Pages[size_t(Info.Id)]));
  std::vector<Finding> All = Findings;
  All.insert(All.end(), Remarks.begin(), Remarks.end());
  std::vector<std::string> Prints = fingerprints(All, Root);
  for (size_t I = 0; I < All.size(); ++I)
    List.push_back(result(All[I], Prints[I], Root));
  for (auto [Level, Each] :
       {std::pair("warning", &Problems), {"note", &Notices}})
    for (const Problem &P : *Each) {
      JSON &Entry = Notifications.emplace_back(
          JSON{{"level", Level}, {"message", message(P.Message)}});
      if (!P.File.empty())
        Entry["locations"].push_back(location({P.File}, Root));
    }
  for (const Note &Call : Unjudged)
    Notifications.push_back(
        {{"level", "note"},
         {"message", message("not judged: " + Call.Message)},
         {"locations", JSON::array({location(Call.Where, Root)})}});

  JSON Run;
  Run["tool"]["driver"] = {{"name", "LaunchCheck"},
                           {"version", LAUNCHCHECK_VERSION},
                           {"rules", Rules}};
  Run["originalUriBaseIds"]["SRCROOT"]["uri"] = "file://" + encodeURI(Root);
  Run["invocations"].push_back({{"executionSuccessful", Problems.empty()},
                                {"toolExecutionNotifications", Notifications}});
  Run["columnKind"] = "unicodeCodePoints";
  Run["results"] = std::move(List);
  JSON Document = {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                               "errata01/os/schemas/sarif-schema-2.1.0.json"},
                   {"version", "2.1.0"}};
  Document["runs"].push_back(std::move(Run));
  // At this depth, indentation would be a third of the file.
  return dump(Document, 0) + '\n';
}
