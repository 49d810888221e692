//===- Results.cpp - Findings as JSON -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Formats/Results.h"
#include "JSON.h"
#include <filesystem>

using namespace launchcheck;

static constexpr const char *ResultsFormat = "launchcheck-results";
static constexpr const char *LogFormat = "launchcheck-log";

static std::string readChoice(const ParsedJSON &Value, const char *Key,
                              std::initializer_list<std::string_view> Choices) {
  std::string Choice = Value.at(Key);
  if (std::find(Choices.begin(), Choices.end(), Choice) == Choices.end())
    throw std::runtime_error(concat("unknown ", Key, " '", Choice, "'"));
  return Choice;
}

static JSON write(const std::vector<Problem> &Problems) {
  JSON List = JSON::array();
  for (const Problem &P : Problems)
    List.push_back({{"file", P.File}, {"message", P.Message}});
  return List;
}

static void readProblems(const ParsedJSON &Document, const char *Key,
                         std::vector<Problem> &Out) {
  for (const ParsedJSON &P : readList(Document, Key))
    Out.push_back({P.at("file"), P.at("message")});
}

static JSON write(const std::vector<Note> &Notes) {
  JSON List = JSON::array();
  for (const Note &N : Notes)
    List.push_back({{"location", writePlace(N.Where)}, {"message", N.Message}});
  return List;
}

static void readNotes(const ParsedJSON &Value, const char *Key,
                      std::vector<Note> &Out) {
  for (const ParsedJSON &N : readList(Value, Key))
    Out.push_back({readPlace(N.at("location")), N.at("message")});
}

static JSON write(const PlacedLine &Line) {
  return {{"location", writePlace(Line.Where)}, {"source", Line.SourceLine}};
}

static PlacedLine readPlacedLine(const ParsedJSON &Value) {
  return {readPlace(Value.at("location")), Value.at("source")};
}

static JSON write(const Finding &F) {
  JSON Edits = JSON::array();
  for (const Edit &E : F.Edits)
    Edits.push_back({{"file", E.File},
                     {"offset", E.Offset},
                     {"length", E.Length},
                     {"text", E.Text}});
  JSON Whole = {{"rule", ruleId(F.Id)},
                {"level", severityName(F.Level)},
                {"location", writePlace(F.Where)},
                {"end_column", F.EndColumn},
                {"source", F.SourceLine},
                {"message", F.Message},
                {"kernel", F.Kernel},
                {"notes", write(F.Notes)},
                {"edits", Edits}};
  if (F.Launch)
    Whole["launch"] = write(*F.Launch);
  for (const PlacedLine &Each : F.Launches)
    Whole["launches"].push_back(write(Each));
  if (F.FailingInput)
    Whole["failing_input"] = *F.FailingInput;
  return Whole;
}

static Finding readFinding(const ParsedJSON &Value) {
  std::string Id = Value.at("rule");
  std::optional<Rule> R = parseRule(Id);
  if (!R)
    throw std::runtime_error(concat("unknown rule '", Id, "'"));
  std::string Level =
      readChoice(Value, "level", {"error", "warning", "remark"});
  Finding F{*R,
            Level == "error"     ? Severity::Error
            : Level == "warning" ? Severity::Warning
                                 : Severity::Remark,
            readPlace(Value.at("location")),
            readNumber(Value.at("end_column")),
            Value.at("source"),
            Value.at("message"),
            Value.at("kernel"),
            {},
            {}};
  readNotes(Value, "notes", F.Notes);
  for (const ParsedJSON &E : readList(Value, "edits"))
    F.Edits.push_back({E.at("file"), readNumber(E.at("offset")),
                       readNumber(E.at("length")), E.at("text")});
  if (auto Launch = Value.find("launch"); Launch != Value.end())
    F.Launch = readPlacedLine(*Launch);
  if (Value.contains("launches"))
    for (const ParsedJSON &Each : readList(Value, "launches"))
      F.Launches.push_back(readPlacedLine(Each));
  if (auto Input = Value.find("failing_input"); Input != Value.end())
    F.FailingInput = readNumber<uint64_t>(*Input);
  return F;
}

/// A finding that cannot be read, such as one of a later release's rules, costs
/// no other.
static void addFinding(const ParsedJSON &Value, const std::string &Path,
                       const char *Item, size_t Number, Results &R) {
  try {
    Finding F = readFinding(Value);
    (F.Level == Severity::Remark ? R.Remarks : R.Findings)
        .push_back(std::move(F));
  } catch (const std::exception &Error) {
    R.Problems.push_back(
        {Path, concat(Item, ' ', Number, " is left out: ", causeOf(Error))});
  }
}

std::string launchcheck::toLogLine(const Finding &F, int ProcessId) {
  JSON Line = newDocument(LogFormat);
  Line["pid"] = ProcessId;
  Line["finding"] = write(F);
  return dump(Line, -1);
}

void Results::add(const Results &More) {
  auto Append = [](auto &To, const auto &From) {
    To.insert(To.end(), From.begin(), From.end());
  };
  Append(Findings, More.Findings);
  Append(Remarks, More.Remarks);
  HeldBack += More.HeldBack;
  Append(Sites, More.Sites);
  Append(Unjudged, More.Unjudged);
  Append(Problems, More.Problems);
  Append(Notices, More.Notices);
  for (const auto &[Key, K] : More.Kernels.kernels())
    Kernels.add(K);
}

std::string Results::toJSON() const {
  JSON Document = newDocument(ResultsFormat);
  for (auto [Key, Each] :
       {std::pair("findings", &Findings), {"remarks", &Remarks}}) {
    JSON &List = Document[Key] = JSON::array();
    for (const Finding &F : *Each)
      List.push_back(write(F));
  }
  Document["held_back"] = HeldBack;
  JSON SiteList = JSON::array();
  for (const SiteResult &S : Sites)
    SiteList.push_back({{"location", writePlace(S.Where)},
                        {"verdict", S.Verdict},
                        {"block_proved", S.BlockProved},
                        {"reason", S.Reason}});
  Document["sites"] = std::move(SiteList);
  Document["unjudged"] = write(Unjudged);
  Document["problems"] = write(Problems);
  Document["notices"] = write(Notices);
  Document["profile"] = JSON::parse(Kernels.toJSON());
  return dump(Document, 1) + '\n';
}

Failure Results::parse(std::string_view Text, const std::string &Path) {
  std::string ProfileText;
  Failure Error =
      parseDocument(Text, ResultsFormat, Path, [&](const ParsedJSON &Document) {
        size_t Number = 0;
        for (const ParsedJSON &F : readList(Document, "findings"))
          addFinding(F, Path, "finding", ++Number, *this);
        if (Document.contains("remarks")) {
          Number = 0;
          for (const ParsedJSON &F : readList(Document, "remarks"))
            addFinding(F, Path, "remark", ++Number, *this);
          HeldBack += readNumber(Document.at("held_back"));
          readNotes(Document, "unjudged", Unjudged);
        }
        for (const ParsedJSON &S : readList(Document, "sites"))
          Sites.push_back(
              {readPlace(S.at("location")),
               readChoice(S, "verdict", {"proved", "dynamic", "faulty"}),
               S.at("block_proved"), S.at("reason")});
        readProblems(Document, "problems", Problems);
        if (Document.contains("notices"))
          readProblems(Document, "notices", Notices);
        ProfileText = dump(Document.at("profile"), -1);
      });
  return Error ? Error : Kernels.parse(ProfileText, Path);
}

static void parseLog(std::string_view Text, const std::string &Path,
                     Results &R) {
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    size_t End = std::min(Text.find('\n'), Text.size());
    std::string_view Line = trim(Text.substr(0, End));
    Text.remove_prefix(std::min(End + 1, Text.size()));
    if (Line.empty())
      continue;
    if (!ParsedJSON::accept(Line))
      R.Problems.push_back(
          {Path,
           concat("line ", Number, " is cut off or damaged, and is left out")});
    else if (Failure F = parseDocument(
                 Line, LogFormat, concat(Path, ':', Number),
                 [&](const ParsedJSON &Document) {
                   addFinding(Document.at("finding"), Path, "line", Number, R);
                 }))
      R.Problems.push_back(
          {Path, concat("line ", Number, " is left out: ", *F)});
  }
}

static Failure parseProfile(std::string_view Text, const std::string &Path,
                            Results &R) {
  Profile Read;
  if (Failure F = Read.parse(Text, Path))
    return F;
  if (Read.kernels().empty())
    R.Problems.push_back(
        {Path, "the profile holds no kernel, so it shows nothing"});
  for (const auto &[Key, K] : Read.kernels())
    R.Kernels.add(K);
  return std::nullopt;
}

Failure Results::readAny(const std::string &Path) {
  std::string Text;
  if (Failure F = readFile(Path, Text))
    return F;
  // A log is lines of JSON, and may have none. A JSON file cannot be empty.
  if (trim(Text).empty()) {
    if (std::filesystem::path(Path).extension() == ".json")
      return concat("'", Path, "' is empty");
    Notices.push_back(
        {Path, "the file is empty, and is read as a log with no findings"});
    return std::nullopt;
  }
  // The first tag decides, since a results file holds a profile.
  auto Find = [&](const char *Format) {
    return Text.find(concat('"', Format, '"'));
  };
  size_t AtLog = Find(LogFormat), AtProfile = Find("launchcheck-profile");
  if (Find(ResultsFormat) < AtLog)
    return parse(Text, Path);
  if (AtProfile < AtLog)
    return parseProfile(Text, Path, *this);
  // A log may be cut off within its first tag.
  if (AtLog == std::string::npos &&
      !startsWith(dump(newDocument(LogFormat), -1), trim(Text)))
    return concat("'", Path,
                  "' is not a LaunchCheck log, profile or results file");
  parseLog(Text, Path, *this);
  return std::nullopt;
}
