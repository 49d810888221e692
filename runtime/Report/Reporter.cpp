//===- Reporter.cpp - Places a finding and reports it once ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Reporter.h"
#include "Frames/Origin.h"
#include "Host/SlowPath.h"
#include "Report/Session.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <unistd.h>

using namespace launchcheck;

/// The label of the one Kokkos loop that starts in the first line of \p Code.
/// Empty unless it is a plain string. Kokkos tells its labels only to a tool,
/// which would slow every launch.
static std::string loopLabel(std::string_view Code) {
  std::string_view Line = Code.substr(0, Code.find('\n'));
  size_t Loop = Line.find("parallel_");
  size_t Open = Line.find('(', Loop);
  if (Open == Line.npos || Loop != Line.rfind("parallel_"))
    return "";
  std::string_view Arguments = trim(Code.substr(Open + 1));
  size_t Close = Arguments.find_first_of("\"\\", 1);
  if (!isOneOf(trim(Line.substr(Loop, Open - Loop)),
               "parallel_for parallel_reduce parallel_scan") ||
      !startsWith(Arguments, "\"") || Close == Code.npos ||
      Arguments[Close] != '"' ||
      !startsWith(trim(Arguments.substr(Close + 1)), ","))
    return "";
  return std::string(Arguments.substr(1, Close - 1));
}

/// Empty unless the finding is on a Kokkos loop, with something to say of it.
static std::string describeKokkosLoop(const Finding &F, const Report &Text) {
  if (!F.Launch || !startsWith(F.Kernel, "Kokkos::parallel_"))
    return "";
  // A formatter puts the label of a long call on the next line.
  return describeLoop(F.Kernel, loopLabel(readLines(F.Where, 2)), Text.Tile);
}

static Finding makeFinding(const Occurrence &Of, Rule Id, Origin &From,
                           const std::string &Work, const Report &Text) {
  Finding F;
  F.Id = Id;
  F.Level = Of.Corrected ? Severity::Warning : Severity::Error;
  F.Message = Text.Message;
  From.describe(F);
  auto Note = [&](const char *Prefix, const std::string &Part) {
    if (!Part.empty())
      F.Notes.push_back({F.Where, Prefix + Part});
  };
  Note("", Work);
  Note("", describeKokkosLoop(F, Text));
  Note("", Text.Subject);
  Note("", Text.Advice);
  Note(Of.Corrected ? "corrected: " : "not corrected: ", Text.Outcome);
  Note("the driver says: ", Text.DriverSays);
  From.addFrameNotes(F, Session::get().options().ShowsAllFrames);
  return F;
}

void launchcheck::report(
    const Occurrence &Of,
    const std::function<Report(size_t, const PythonLibrary &)> &Describe) {
  const auto &[Site, Symbol, Broken, Corrected] = Of;
  auto Time = std::chrono::steady_clock::now();
  Session &S = Session::get();
  Inbox &Python = S.inbox();
  Origin From(Site, Symbol, S.userCode());
  bool Aborts = false;
  for (size_t Index = 0; Index < Broken.size(); ++Index) {
    Rule Id = Broken[Index];
    if (!S.suppressions().empty() &&
        S.suppressions().matches(Id, Symbol, From.frames()))
      continue;
    Aborts = !Corrected && S.mode(Site) == Mode::Abort;
    Place Where = From.place();
    Tally Before =
        S.isJudged()
            ? Tally()
            : S.count(Where.File.empty() ? "?" : formatPlace(Where),
                      From.isSharedByKernels() ? Symbol : "", Id, Corrected);
    // A launch that is lost must be heard of, even where others were corrected.
    bool IsNew = !Before.Uncorrected && !(Before.Corrected && Corrected);
    if (!IsNew && Python.OpenedBy == Inbox::Reader::None)
      continue;

    auto [Library, Work] = From.call();
    Finding F = makeFinding(Of, Id, From, Work, Describe(Index, Library));
    // The exception that follows has the rest. The process may be killed before
    // Python knows whether one is shown, so this line does not wait.
    bool IsAbridged = IsNew && Python.OpenedBy == Inbox::Reader::Shows &&
                      Library.Raises && !Corrected && !Aborts;
    if (Python.OpenedBy != Inbox::Reader::None) {
      Inbox::Item &Item =
          Python.Items[{formatPlace(Where), Id, F.Kernel, F.Level}];
      Item = {F,
              Item.Last,
              From.interpretedCall(),
              Item.Launches + 1,
              Time,
              Item.IsAbridged || IsAbridged};
      IsNew &= !S.isJudged() || Item.Launches == 1;
      Python.HasItems = true;
    }
    if (IsNew)
      S.emit(F, S.isJudged() ? ""
                : IsAbridged
                    ? concat("launchcheck: ", printable(formatPlace(Where)),
                             ": ", F.Message, " [", ruleId(Id), "]\n")
                    : formatFinding(F, wantsColour(STDERR_FILENO)));
  }
  if (Aborts)
    asProgram([] { std::abort(); });
}
