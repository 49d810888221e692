//===- Reporter.cpp - Places a finding and reports it once ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Reporter.h"
#include "Report/Session.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <fstream>

using namespace launchcheck;

static constexpr size_t MaxFrameNotes = 12;

namespace {
/// Where a launch happened. The frames are costly, so they are found on demand.
class Origin {
public:
  Origin(const abi::Site *Site, const std::string &Symbol)
      : Site(Site && Site->File ? Site : nullptr), Symbol(Symbol) {}

  const std::vector<Frame> &frames() {
    if (Frames)
      return *Frames;
    Frames = nativeStack(kernelName()).Frames;
    if (std::vector<Frame> Python = pythonFrames(); !Python.empty()) {
      // The interpreter's own frames say nothing that Python's do not.
      Frames->erase(std::find_if(Frames->begin(), Frames->end(),
                                 [](const Frame &F) {
                                   return startsWith(F.Function, "_Py") ||
                                          startsWith(F.Function, "Py") ||
                                          contains(F.Module, "libpython") ||
                                          F.Module == program_invocation_name;
                                 }),
                    Frames->end());
      Frames->resize(std::min(Frames->size(), MaxFrameNotes / 2));
      Frames->insert(Frames->end(), Python.begin(), Python.end());
    }
    if (Site) {
      // The innermost frame is the site itself, but for a stub that line tables
      // give the kernel's name.
      if (Frames->size() > 1 && Frames->front().Where.Line != Site->Line &&
          (*Frames)[1].Where.Line == Site->Line)
        Frames->erase(Frames->begin());
      if (Frames->empty() || (Frames->front().Where.Line &&
                              Frames->front().Where.Line != Site->Line))
        Frames->emplace(Frames->begin());
      Frames->front().Where = {Site->File, Site->Line, Site->Column};
    }
    return *Frames;
  }

  /// Identifies the launch among all others.
  std::string key() {
    if (Site)
      return formatPlace({Site->File, Site->Line, Site->Column});
    const Frame *F = principal();
    if (F && F->Where.Line)
      return formatPlace(F->Where);
    // With no line, the frame may be a wrapper that all of a library uses.
    std::string Place = F ? formatPlace(place(*F)) : "?", Name = kernelName();
    return Name.empty() ? Place : concat(Place, " (", Name, ')');
  }

  void describe(Finding &Out) {
    const Frame *Principal = principal();
    Out.Kernel = kernelName();
    if (Principal)
      Out.Where = place(*Principal);
    if (Site && Site->SourceLine)
      Out.SourceLine = Site->SourceLine;
    else if (Out.Where.Line)
      Out.SourceLine = readLine(Out.Where);
  }

  void addFrameNotes(Finding &Out) {
    const Frame *Principal = principal();
    size_t Shown = 0, ShownOfUser = 0;
    for (const Frame &F : frames()) {
      if ((&F == Principal && F.Where.Line) ||
          (F.Function.empty() && F.Module.empty()))
        continue;
      // Deep libraries must not crowd the user's own calls out.
      if (F.IsUserCode ? ++ShownOfUser > MaxFrameNotes
                       : ++Shown > MaxFrameNotes)
        continue;
      Out.Notes.push_back(
          {place(F),
           concat(&F <= Principal ? "launched in " : "called from ",
                  F.Function.empty() ? "an unnamed function"
                                     : concat("'", F.Function, "'"))});
    }
    if (Principal && !Principal->Where.Line)
      Out.Notes.push_back(
          {Out.Where, "for source lines, build with -g (nvcc: -Xcompiler=-g1; "
                      "Clang: -gline-tables-only)"});
  }

private:
  std::string kernelName() const { return shortenName(demangle(Symbol)); }

  /// The site, else the first frame in the user's code, else the first frame.
  const Frame *principal() {
    const std::vector<Frame> &All = frames();
    auto User = Site ? All.end()
                     : std::find_if(All.begin(), All.end(), [](const Frame &F) {
                         return F.IsUserCode;
                       });
    return User != All.end() ? &*User : All.empty() ? nullptr : All.data();
  }

  static Place place(const Frame &F) {
    return F.Where.Line ? F.Where
                        : Place{concat(F.Module, "+0x", std::hex, F.Offset)};
  }

  static std::string readLine(const Place &Where) {
    std::ifstream File(Where.File);
    std::string Line;
    for (unsigned Number = 0; Number < Where.Line; ++Number)
      if (!std::getline(File, Line))
        return "";
    return Line.substr(0, Line.find('\r'));
  }

  const abi::Site *Site;
  const std::string &Symbol;
  std::optional<std::vector<Frame>> Frames;
};
} // namespace

bool launchcheck::report(const Occurrence &Of,
                         const std::function<Report()> &Describe) {
  const auto &[Site, Symbol, Id, Corrected] = Of;
  Session &S = Session::get();
  Origin From(Site, Symbol);
  if (!S.suppressions().empty() &&
      S.suppressions().matches(Id, Symbol, From.frames()))
    return false;
  // A launch that is lost must be heard of, even where others were corrected.
  Tally Before = S.count(From.key(), Id, Corrected);
  if (Before.Uncorrected || (Before.Corrected && Corrected))
    return true;

  Report Text = Describe();
  Finding F;
  F.Id = Id;
  F.IsError = !Corrected;
  F.Message = Text.Message;
  From.describe(F);
  auto Note = [&](const char *Prefix, const std::string &Part) {
    if (!Part.empty())
      F.Notes.push_back({F.Where, Prefix + Part});
  };
  Note("", Text.Subject);
  Note("", Text.Advice);
  Note(Corrected ? "corrected: " : "not corrected: ", Text.Outcome);
  Note("the driver says: ", Text.DriverSays);
  From.addFrameNotes(F);
  S.emit(F);
  return true;
}
