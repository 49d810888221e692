//===- Origin.cpp - Where a launch happened -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Frames/Origin.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <fstream>

using namespace launchcheck;

static constexpr size_t MaxFrameNotes = 12;

static Place placeOf(const Frame &F) {
  return F.Where.Line ? F.Where
                      : Place{concat(F.Module, "+0x", std::hex, F.Offset)};
}

std::string launchcheck::readLines(const Place &Where, unsigned Count) {
  if (!Where.Line)
    return "";
  std::ifstream File(Where.File);
  std::string Text, Line;
  for (unsigned Number = 1;
       Number < Where.Line + Count && std::getline(File, Line); ++Number)
    if (Number >= Where.Line)
      Text += concat(Number > Where.Line ? "\n" : "",
                     Line.substr(0, Line.find('\r')));
  return Text;
}

Origin::Origin(const abi::Site *Site, const std::string &Symbol,
               UserCode &Users)
    : Site(Site && Site->File ? Site : nullptr), Symbol(Symbol), Users(Users),
      IsUsersSite(this->Site && Users.holdsSource(Site->File)) {}

/// Those of each language that has led here. Nothing if one of them has not
/// told in time.
static std::optional<std::vector<Frame>>
interpretedFrames(std::chrono::milliseconds Patience) {
  std::vector<Frame> All;
  for (const Language *Each : {julia(), python()}) {
    auto Own = Each ? Each->frames(Patience) : std::vector<Frame>();
    if (!Own)
      return std::nullopt;
    All.insert(All.end(), Own->begin(), Own->end());
  }
  return All;
}

void Origin::addSite() {
  // The innermost frame is the site itself, but for a stub that line tables
  // give the kernel's name.
  if (Frames->size() > 1 && Frames->front().Where.Line != Site->Line &&
      (*Frames)[1].Where.Line == Site->Line)
    Frames->erase(Frames->begin());
  // With no lines, a framework that was inlined leaves no frame.
  if (Frames->empty() ||
      (Frames->front().Where.Line ? Frames->front().Where.Line != Site->Line
                                  : isFrameworkSymbol(Symbol) && !IsUsersSite &&
                                        !Frames->front().InLibrary))
    Frames->emplace(Frames->begin());
  Frames->front().Where = {Site->File, Site->Line, Site->Column};
}

const std::vector<Frame> &Origin::frames() {
  if (!Frames) {
    Frames = nativeStack(Symbol, WantsAllLines).Frames;
    if (auto More = interpretedFrames(std::chrono::seconds(2));
        More && !More->empty()) {
      More->front().Interpreter->dropInterpreter(*Frames);
      Frames->insert(Frames->end(), More->begin(), More->end());
    }
    if (Site)
      addSite();
  }
  return *Frames;
}

const Frame *Origin::principal() {
  if (Principal)
    return *Principal;
  const std::vector<Frame> &All = frames();
  auto Own = IsUsersSite
                 ? All.begin()
                 : std::find_if(All.begin(), All.end(),
                                [&](const Frame &F) { return Users.holds(F); });
  // With no lines, only a known namespace tells a framework from its caller.
  if (Own == All.end() && isFrameworkSymbol(Symbol))
    Own = std::find_if(All.begin(), All.end(), [&](const Frame &F) {
      return !F.Where.Line && !F.Function.empty() && Users.mayHold(F);
    });
  Principal = Own != All.end() ? &*Own : All.empty() ? nullptr : All.data();
  return *Principal;
}

Place Origin::place() {
  if (IsUsersSite)
    return {Site->File, Site->Line, Site->Column};
  return principal() ? placeOf(*principal()) : Place();
}

Place Origin::quickPlace() {
  // Native frames would need the symbols of a library such as PyTorch.
  auto Calls = interpretedFrames(std::chrono::milliseconds(30));
  // A valid program must not get a child process.
  WantsAllLines = false;
  if (Calls && Calls->empty())
    return place();
  for (const Frame &F : Calls.value_or(std::vector<Frame>()))
    if (Users.holds(F))
      return F.Where;
  return {};
}

bool Origin::isSharedByKernels() {
  // With no line, the frame may be a wrapper that all of a library uses.
  return !IsUsersSite && (!principal() || principal() != frames().data() ||
                          !Users.holds(*principal()));
}

std::string Origin::sourceLine(const Frame &F) {
  if (Site && Site->SourceLine && &F == frames().data())
    return Site->SourceLine;
  std::string Line = readLines(F.Where, 1);
  return Line.empty() && F.Interpreter ? F.Interpreter->sourceLine(F.Where)
                                       : Line;
}

Place Origin::interpretedCall() {
  for (const Frame &F : frames())
    if (F.Interpreter && Users.holds(F))
      return F.Where;
  return {};
}

Language::Call Origin::call() {
  const Frame *Own = principal(), *First = frames().data();
  return Own != First && Own->Interpreter
             ? Own->Interpreter->describe({First, Own}, Symbol, Users)
             : Language::Call();
}

void Origin::describe(Finding &Out) {
  Out.Kernel = kernelTitle(demangle(Symbol));
  Out.Where = place();
  if (!principal())
    return;
  Out.SourceLine = sourceLine(*principal());
  if (const Frame &Launcher = frames().front();
      isSharedByKernels() && (Launcher.Where.Line || &Launcher != principal()))
    Out.Launch = {placeOf(Launcher), sourceLine(Launcher)};
}

static Note frameNote(const Frame &F, const char *Relation) {
  return {placeOf(F),
          concat(Relation, F.Function.empty() ? "an unnamed function"
                                              : concat("'", F.Function, "'"))};
}

void Origin::addUsersCalls(Finding &Out) {
  const Frame *Own = principal();
  if (Own != frames().data() && !frames().front().Interpreter &&
      Users.mayHold(frames().front()))
    Out.Notes.push_back(frameNote(frames().front(), "launched in "));
  size_t Shown = 0;
  for (const Frame *F = Own + 1; F != frames().data() + frames().size(); ++F)
    if (Users.holds(*F) && ++Shown <= MaxFrameNotes)
      Out.Notes.push_back(frameNote(*F, "called from "));
}

void Origin::addFrameNotes(Finding &Out, bool ShowsAll) {
  if (interpretedCall().Line && !ShowsAll)
    return addUsersCalls(Out);
  const Frame *Own = principal();
  const Frame *First = frames().data();
  // A framework's layers say nothing to its user, if the last has a line.
  if (size_t Calls = Own - First; Calls && First->Where.Line && !ShowsAll) {
    Out.Notes.push_back(
        {First->Where,
         concat("launched here",
                First->Module.empty() && !First->Interpreter
                    ? ""
                    : concat(", ", Calls, Calls == 1 ? " call" : " calls",
                             " down"))});
    First = Own;
  }
  size_t Shown = 0, ShownOfUser = 0;
  for (const Frame &F : frames()) {
    if (&F < First || (&F == Own && F.Where.Line) ||
        (F.Function.empty() && F.Module.empty()))
      continue;
    // Deep libraries must not crowd the user's own calls out.
    size_t &Count = Users.holds(F) || &F == Own ? ShownOfUser : Shown;
    if (++Count <= MaxFrameNotes || ShowsAll)
      Out.Notes.push_back(
          frameNote(F, &F <= Own ? "launched in " : "called from "));
  }
  bool LacksCaller = Own == frames().data() && Site && !IsUsersSite &&
                     frames().size() > 1 && !frames()[1].Where.Line;
  if (Own && (!Own->Where.Line || LacksCaller))
    Out.Notes.push_back(
        {Out.Where, "for source lines, build with -g (nvcc: -Xcompiler=-g1; "
                    "Clang: -gline-tables-only)"});
}
