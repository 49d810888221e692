//===- Reporter.cpp - Places a finding and reports it once ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Reporter.h"
#include "Report/Origin.h"
#include "Report/Session.h"
#include "Report/SourceText.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"

using namespace launchcheck;

/// Empty unless the finding is on a Kokkos loop, with something to say of it.
static std::string describeKokkosLoop(const Finding &F, const Report &Text) {
  if (!F.Launch || !startsWith(F.Kernel, "Kokkos::parallel_"))
    return "";
  // A formatter puts the label of a long call on the next line.
  return describeLoop(F.Kernel, loopLabel(readLines(F.Where, 2)), Text.Tile);
}

static Finding makeFinding(const Occurrence &Of, Origin &From,
                           const Report &Text) {
  Finding F;
  F.Id = Of.Id;
  F.Level = Of.Corrected ? Severity::Warning : Severity::Error;
  F.Message = Text.Message;
  From.describe(F);
  auto Note = [&](const char *Prefix, const std::string &Part) {
    if (!Part.empty())
      F.Notes.push_back({F.Where, Prefix + Part});
  };
  Note("", describeKokkosLoop(F, Text));
  Note("", Text.Subject);
  Note("", Text.Advice);
  Note(Of.Corrected ? "corrected: " : "not corrected: ", Text.Outcome);
  Note("the driver says: ", Text.DriverSays);
  From.addFrameNotes(F, Session::get().options().ShowsAllFrames);
  return F;
}

bool launchcheck::report(const Occurrence &Of, const Describer &Describe) {
  const auto &[Site, Symbol, Id, Corrected] = Of;
  Session &S = Session::get();
  Origin From(Site, Symbol, S.userCode());
  if (!S.suppressions().empty() &&
      S.suppressions().matches(Id, Symbol, From.frames()))
    return false;
  Inbox &Python = S.inbox();
  bool IsJudged = Python.isJudged();
  Tally Before =
      IsJudged
          ? Tally()
          : S.count(From.place().File.empty() ? "?" : formatPlace(From.place()),
                    From.isSharedByKernels() ? Symbol : "", Id, Corrected);
  // A launch that is lost must be heard of, even where others were corrected.
  bool IsNew = !Before.Uncorrected && !(Before.Corrected && Corrected);
  if (!IsNew && !Python.isOpen())
    return true;

  PythonLibrary Library = From.pythonLibrary();
  Finding F = makeFinding(Of, From, Describe(Library));
  if (Python.isOpen()) {
    const Frame *Caller = From.pythonCaller();
    IsNew &= Python.add({F, Caller ? Caller->Where : Place()});
  }
  if (!IsNew)
    return true;
  // The exception that follows is the place for the finding.
  bool IsLeftToPython =
      IsJudged || (Python.isOpen() && S.mode(Site) != Mode::Abort &&
                   Library.Raises && !Corrected && Python.printLater(F));
  S.emit(F, /*Prints=*/!IsLeftToPython);
  return true;
}
