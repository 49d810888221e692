//===- PythonFrames.cpp - The Python calls that led to a launch -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Uses functions that CPython exports from 3.9 on, so it needs no headers.
//
//===----------------------------------------------------------------------===//

#include "Report/Frames.h"
#include <dlfcn.h>
#include <utility>

using namespace launchcheck;

template <typename Result, typename... Arguments>
static Result python(const char *Name, Arguments... Values) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, Name))(
      Values...);
}

static std::string stringAttribute(void *Object, const char *Name) {
  void *Value = python<void *>("PyObject_GetAttrString", Object, Name);
  const char *Text =
      Value ? python<const char *>("PyUnicode_AsUTF8", Value) : nullptr;
  std::string Copy = Text ? Text : "";
  python<void>("Py_DecRef", Value);
  return Copy;
}

std::vector<Frame> launchcheck::pythonFrames() {
  constexpr size_t MaxDepth = 64;
  if (!dlsym(RTLD_DEFAULT, "PyThreadState_GetFrame") ||
      !python<int>("Py_IsInitialized"))
    return {};
  void *Thread = python<void *>("PyGILState_GetThisThreadState");
  if (!Thread)
    return {};

  int Held = python<int>("PyGILState_Ensure");
  void *Type, *Value, *Traceback;
  python<void>("PyErr_Fetch", &Type, &Value, &Traceback);
  std::vector<Frame> Frames;
  void *Current = python<void *>("PyThreadState_GetFrame", Thread);
  while (Current && Frames.size() < MaxDepth) {
    void *Code = python<void *>("PyFrame_GetCode", Current);
    Frame &F = Frames.emplace_back();
    F.Where = {stringAttribute(Code, "co_filename"),
               unsigned(python<int>("PyFrame_GetLineNumber", Current))};
    F.Function = stringAttribute(Code, "co_name");
    F.IsPython = true;
    python<void>("Py_DecRef", Code);
    python<void>(
        "Py_DecRef",
        std::exchange(Current, python<void *>("PyFrame_GetBack", Current)));
  }
  python<void>("Py_DecRef", Current);
  python<void>("PyErr_Restore", Type, Value, Traceback);
  python<void>("PyGILState_Release", Held);
  return Frames;
}
