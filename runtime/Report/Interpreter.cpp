//===- Interpreter.cpp - Calls into CPython -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Interpreter.h"
#include "Driver/LoadedFiles.h"
#include "Driver/Once.h"
#include <condition_variable>
#include <memory>
#include <thread>
#include <utility>

using namespace launchcheck;
using namespace python;

static const Api *loadApi() {
  Api Table;
  bool Complete = true;
#define RESOLVE(Name, Type)                                                    \
  Complete &= resolve(RTLD_DEFAULT, #Name, Table.Name);
  LAUNCHCHECK_PYTHON_FUNCTIONS(RESOLVE)
  return Complete ? new Api(Table) : nullptr;
}

/// A program may load its interpreter late, as a part of a plugin.
static const Api *lateApi() {
  static std::atomic<const Api *> Table;
  if (!Table && isLoaded("/libpython"))
    Table = loadApi();
  return Table;
}

const Api *python::api() {
  const Api *Table = once<loadApi>();
  if (!Table)
    Table = lateApi();
  return Table && Table->Py_IsInitialized() ? Table : nullptr;
}

namespace {
/// Outlives a caller that has given up.
struct Handover {
  std::mutex Mutex;
  std::condition_variable Finished;
  /// Null once it is done or abandoned.
  const std::function<void()> *Work;
};
} // namespace

void python::withLock(std::chrono::milliseconds Patience,
                      const std::function<void()> &Work) {
  const Api *Py = api();
  if (Py->PyGILState_Check()) {
    Object *Type, *Value, *Traceback;
    Py->PyErr_Fetch(&Type, &Value, &Traceback);
    Work();
    return Py->PyErr_Restore(Type, Value, Traceback);
  }
  auto Shared = std::make_shared<Handover>();
  Shared->Work = &Work;
  std::thread([Py, Shared] {
    int State = Py->PyGILState_Ensure();
    std::unique_lock Guard(Shared->Mutex);
    if (const auto *Wanted = std::exchange(Shared->Work, nullptr))
      (*Wanted)();
    // The caller may end the interpreter as soon as it goes on.
    Py->PyGILState_Release(State);
    Shared->Finished.notify_one();
  }).detach();
  std::unique_lock Guard(Shared->Mutex);
  Shared->Finished.wait_for(Guard, Patience, [&] { return !Shared->Work; });
  Shared->Work = nullptr;
}

Reference::Reference(Object *Owned) : Owned(Owned) {
  if (!Owned)
    api()->PyErr_Clear();
}

void Reference::reset(Object *Other) {
  api()->Py_DecRef(std::exchange(Owned, Other));
}

Reference Reference::attribute(const char *Name) const {
  return Reference(Owned ? api()->PyObject_GetAttrString(Owned, Name)
                         : nullptr);
}

std::string python::toText(Object *Value) {
  // That handler gives back the bytes of a path that is not UTF-8.
  Reference Bytes(Value ? api()->PyUnicode_AsEncodedString(Value, "utf-8",
                                                           "surrogateescape")
                        : nullptr);
  return Bytes.get() ? api()->PyBytes_AsString(Bytes.get()) : "";
}
