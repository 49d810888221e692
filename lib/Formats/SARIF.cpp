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

static JSON artifact(const std::string &File, const std::string &Root) {
  if (startsWith(File, Root + '/'))
    return {{"uri", encodeURI(File.substr(Root.size() + 1))},
            {"uriBaseId", "SRCROOT"}};
  return {{"uri", (startsWith(File, "/") ? "file://" : "") + encodeURI(File)}};
}

static JSON location(const Place &P, const std::string &Root) {
  if (P.File.empty())
    return JSON::object();
  JSON Physical = {{"artifactLocation", artifact(P.File, Root)}};
  if (P.Line)
    Physical["region"]["startLine"] = P.Line;
  if (P.Line && P.Column)
    Physical["region"]["startColumn"] = P.Column;
  return {{"physicalLocation", Physical}};
}

/// SARIF reads braces as placeholders and brackets as links.
static JSON message(std::string_view Text) {
  std::string Escaped;
  for (char C : Text) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (C == '[' || C == ']')
      Escaped += '\\';
    Escaped += C;
  }
  return {{"text", Escaped}};
}

/// Our columns count bytes, and SARIF's count characters.
static unsigned characterColumn(std::string_view Line, unsigned Column) {
  std::string_view Before = Line.substr(0, Column ? Column - 1 : 0);
  return Column - std::count_if(Before.begin(), Before.end(),
                                [](char C) { return (C & 0xC0) == 0x80; });
}

static JSON result(const Finding &F, const std::string &Root) {
  JSON Where = location({F.Where.File, F.Where.Line,
                         characterColumn(F.SourceLine, F.Where.Column)},
                        Root);
  if (F.Where.Line && F.EndColumn)
    Where["physicalLocation"]["region"]["endColumn"] =
        characterColumn(F.SourceLine, F.EndColumn);
  JSON Related = JSON::array();
  for (const Note &N : F.Notes) {
    JSON Entry = location(N.Where, Root);
    Entry["id"] = Related.size();
    Entry["message"] = message(N.Message);
    Related.push_back(Entry);
  }
  return {{"ruleId", ruleId(F.Id)},
          {"ruleIndex", int(F.Id)},
          {"level", F.IsError ? "error" : "warning"},
          {"message", message(F.Message)},
          {"locations", JSON::array({Where})},
          {"relatedLocations", Related}};
}

std::string Results::toSARIF(const std::string &Root) const {
  JSON Rules = JSON::array(), List = JSON::array(),
       Notifications = JSON::array();
  for (const RuleInfo &Info : AllRules)
    Rules.push_back(
        {{"id", ruleId(Info.Id)}, {"shortDescription", message(Info.Summary)}});
  for (const Finding &F : Findings)
    List.push_back(result(F, Root));
  for (auto [Level, Each] :
       {std::pair("warning", &Problems), {"note", &Notices}})
    for (const Problem &P : *Each)
      Notifications.push_back(
          {{"level", Level},
           {"message", message(P.Message)},
           {"locations", JSON::array({location({P.File}, Root)})}});
  JSON Run;
  Run["tool"]["driver"] = {{"name", "LaunchCheck"},
                           {"version", LAUNCHCHECK_VERSION},
                           {"rules", Rules}};
  Run["originalUriBaseIds"]["SRCROOT"]["uri"] =
      "file://" + encodeURI(Root == "/" ? "" : Root) + '/';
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
