//===- PythonFrames.cpp - The Python calls that led to a launch -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Frames.h"
#include "Report/Interpreter.h"
#include "launchcheck/Rules/Text.h"
#include <algorithm>
#include <pthread.h>

using namespace launchcheck;
using namespace python;

static constexpr std::chrono::milliseconds ShortWait(30), LongWait(2000);

static Frame describe(Object *PythonFrame, const Frame *Callee = nullptr) {
  const Api &Py = *api();
  Reference Code(Py.PyFrame_GetCode(PythonFrame));
  Reference Globals(Py.PyObject_GetAttrString(PythonFrame, "f_globals"));
  Frame F;
  F.Where = {toText(Code.attribute("co_filename").get()),
             unsigned(std::max(Py.PyFrame_GetLineNumber(PythonFrame), 0))};
  F.Function = toText(Code.attribute("co_name").get());
  F.IsPython = true;
  if (Globals.get())
    F.PythonModule = toText(Py.PyDict_GetItemString(Globals.get(), "__name__"));
  // The code that it writes has the line of the function's start.
  F.IsCompiled = Callee && startsWith(Callee->PythonModule, "torch._dynamo") &&
                 !startsWith(F.Function, "<") &&
                 F.Where.Line == Py.PyLong_AsUnsignedLong(
                                     Code.attribute("co_firstlineno").get());
  return F;
}

static std::vector<Frame> callsTo(Object *Innermost,
                                  const FrameFilter &IsLast) {
  constexpr size_t MaxDepth = 128;
  std::vector<Frame> Frames{describe(Innermost)};
  for (Reference Caller(api()->PyFrame_GetBack(Innermost));
       Caller.get() && Frames.size() < MaxDepth && !IsLast(Frames.back());
       Caller.reset(api()->PyFrame_GetBack(Caller.get())))
    Frames.push_back(describe(Caller.get(), &Frames.back()));
  return Frames;
}

bool launchcheck::isInBackwardPass() {
  char Name[16] = "";
  pthread_getname_np(pthread_self(), Name, sizeof(Name));
  return startsWith(Name, "pt_autograd_");
}

/// Returns nothing if it gave up on Python's lock.
static std::optional<std::vector<Frame>>
readFrames(std::chrono::milliseconds Patience, const FrameFilter &IsLast) {
  const Api *Py = api();
  bool IsBackward = Py && isInBackwardPass(), IsRead = false;
  std::vector<Frame> Own;
  if (!Py || (!IsBackward && !Py->PyGILState_GetThisThreadState()))
    return Own;
  std::vector<std::vector<Frame>> Waiting;
  withLock(Patience, [&, Self = pthread_self()] {
    IsRead = true;
    Reference System(Py->PyImport_ImportModule("sys"));
    Reference All(System.get() ? Py->PyObject_CallMethod(System.get(),
                                                         "_current_frames", "")
                               : nullptr);
    Object *Thread, *Innermost;
    for (ssize_t At = 0;
         All.get() && Py->PyDict_Next(All.get(), &At, &Thread, &Innermost);)
      if (Py->PyLong_AsUnsignedLong(Thread) == Self)
        Own = callsTo(Innermost, IsLast);
      else if (IsBackward &&
               startsWith(describe(Innermost).PythonModule, "torch.autograd"))
        Waiting.push_back(callsTo(Innermost, IsLast));
  });
  // With several, nothing tells whose work this is.
  if (Waiting.size() == 1)
    Own.insert(Own.end(), Waiting[0].begin(), Waiting[0].end());
  return IsRead ? std::optional(std::move(Own)) : std::nullopt;
}

std::vector<Frame> launchcheck::pythonFrames() {
  return readFrames(LongWait, [](const Frame &) { return false; })
      .value_or(std::vector<Frame>());
}

std::optional<Place> launchcheck::pythonPlace(const FrameFilter &IsWanted) {
  std::optional<std::vector<Frame>> Frames = readFrames(ShortWait, IsWanted);
  if (!Frames)
    return Place();
  if (Frames->empty() && !(api() && isInBackwardPass()))
    return std::nullopt;
  auto Found = std::find_if(Frames->begin(), Frames->end(), IsWanted);
  return Found == Frames->end() ? Place() : Found->Where;
}

std::string launchcheck::pythonSourceLine(const Place &Where) {
  std::string Line;
  withLock(LongWait, [&] {
    Reference Cache(api()->PyImport_ImportModule("linecache"));
    if (Cache.get())
      Line = toText(
          Reference(api()->PyObject_CallMethod(Cache.get(), "getline", "sI",
                                               Where.File.c_str(), Where.Line))
              .get());
  });
  return Line.substr(0, Line.find('\n'));
}
