//===- Results.cpp - Findings as JSON -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Formats/Results.h"
#include "JSON.h"

using namespace launchcheck;

static constexpr const char *ResultsFormat = "launchcheck-results";
static constexpr const char *LogFormat = "launchcheck-log";

static JSON write(const Place &P) {
  return {{"file", P.File}, {"line", P.Line}, {"column", P.Column}};
}

static Place readPlace(const JSON &Value) {
  return {Value.at("file"), Value.at("line"), Value.at("column")};
}

static JSON write(const Finding &F) {
  JSON Notes = JSON::array(), Edits = JSON::array();
  for (const Note &N : F.Notes)
    Notes.push_back({{"location", write(N.Where)}, {"message", N.Message}});
  for (const Edit &E : F.Edits)
    Edits.push_back({{"file", E.File},
                     {"offset", E.Offset},
                     {"length", E.Length},
                     {"text", E.Text}});
  return {{"rule", ruleId(F.Id)},
          {"level", F.IsError ? "error" : "warning"},
          {"location", write(F.Where)},
          {"end_column", F.EndColumn},
          {"source", F.SourceLine},
          {"message", F.Message},
          {"kernel", F.Kernel},
          {"notes", Notes},
          {"edits", Edits}};
}

static Finding readFinding(const JSON &Value) {
  std::string Id = Value.at("rule");
  std::optional<Rule> R = parseRule(Id);
  if (!R)
    throw std::runtime_error(concat("unknown rule '", Id, "'"));
  Finding F{*R,
            Value.at("level") == "error",
            readPlace(Value.at("location")),
            Value.at("end_column"),
            Value.at("source"),
            Value.at("message"),
            Value.at("kernel"),
            {},
            {}};
  for (const JSON &N : Value.at("notes"))
    F.Notes.push_back({readPlace(N.at("location")), N.at("message")});
  for (const JSON &E : Value.at("edits"))
    F.Edits.push_back(
        {E.at("file"), E.at("offset"), E.at("length"), E.at("text")});
  return F;
}

std::string launchcheck::toLogLine(const Finding &F, int ProcessId) {
  JSON Line = newDocument(LogFormat);
  Line["pid"] = ProcessId;
  Line["finding"] = write(F);
  return dump(Line, -1);
}

std::string Results::toJSON() const {
  JSON Document = newDocument(ResultsFormat);
  Document["findings"] = Document["sites"] = Document["problems"] =
      JSON::array();
  for (const Finding &F : Findings)
    Document["findings"].push_back(write(F));
  for (const SiteResult &S : Sites)
    Document["sites"].push_back({{"location", write(S.Where)},
                                 {"verdict", S.Verdict},
                                 {"block_proved", S.BlockProved},
                                 {"reason", S.Reason}});
  for (const Problem &P : Problems)
    Document["problems"].push_back({{"file", P.File}, {"message", P.Message}});
  Document["profile"] = JSON::parse(Kernels.toJSON());
  return dump(Document, 1) + '\n';
}

Failure Results::parse(std::string_view Text, const std::string &Path) {
  std::string ProfileText;
  Failure Error =
      parseDocument(Text, ResultsFormat, Path, [&](const JSON &Document) {
        for (const JSON &F : Document.at("findings"))
          Findings.push_back(readFinding(F));
        for (const JSON &S : Document.at("sites"))
          Sites.push_back({readPlace(S.at("location")), S.at("verdict"),
                           S.at("block_proved"), S.at("reason")});
        for (const JSON &P : Document.at("problems"))
          Problems.push_back({P.at("file"), P.at("message")});
        ProfileText = dump(Document.at("profile"), -1);
      });
  return Error ? Error : Kernels.parse(ProfileText, Path);
}

static Failure parseLog(std::string_view Text, const std::string &Path,
                        Results &R) {
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    size_t End = std::min(Text.find('\n'), Text.size());
    std::string_view Line = trim(Text.substr(0, End));
    Text.remove_prefix(std::min(End + 1, Text.size()));
    if (Line.empty())
      continue;
    if (!JSON::accept(Line))
      R.Problems.push_back(
          {Path,
           concat("line ", Number, " is cut off or damaged, and is left out")});
    else if (Failure F = parseDocument(
                 Line, LogFormat, concat(Path, ':', Number),
                 [&](const JSON &Document) {
                   R.Findings.push_back(readFinding(Document.at("finding")));
                 }))
      return F;
  }
  return std::nullopt;
}

Failure Results::readAny(const std::string &Path) {
  std::string Text;
  if (Failure F = readFile(Path, Text))
    return F;
  // The first tag decides, since a results file holds a profile.
  auto Find = [&](const char *Format) {
    return Text.find(concat('"', Format, '"'));
  };
  size_t AtLog = Find(LogFormat), AtProfile = Find("launchcheck-profile");
  if (Find(ResultsFormat) < AtLog)
    return parse(Text, Path);
  if (AtProfile < AtLog)
    return Kernels.parse(Text, Path);
  // A log may be empty, or cut off within its first tag.
  if (AtLog != std::string::npos ||
      startsWith(dump(newDocument(LogFormat), -1), trim(Text)))
    return parseLog(Text, Path, *this);
  return concat("'", Path,
                "' is not a LaunchCheck log, profile or results file");
}
