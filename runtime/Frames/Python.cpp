//===- Python.cpp - The Python code that led to a launch ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It uses functions that CPython exports from 3.9 on, so it needs no headers.
//
//===----------------------------------------------------------------------===//

#include "Frames/UserCode.h"
#include "Host/LoadedFiles.h"
#include "launchcheck/Rules/Text.h"
#include <condition_variable>
#include <memory>
#include <thread>
#include <utility>

using namespace launchcheck;

#define FUNCTIONS(X)                                                           \
  X(PyBytes_AsString, const char *(void *))                                    \
  X(PyDict_GetItemString, void *(void *, const char *))                        \
  X(PyDict_Next, int(void *, ssize_t *, void **, void **))                     \
  X(PyErr_Clear, void())                                                       \
  X(PyErr_Fetch, void(void **, void **, void **))                              \
  X(PyErr_Restore, void(void *, void *, void *))                               \
  X(PyFrame_GetBack, void *(void *))                                           \
  X(PyFrame_GetCode, void *(void *))                                           \
  X(PyFrame_GetLineNumber, int(void *))                                        \
  X(PyGILState_Ensure, int())                                                  \
  X(PyGILState_GetThisThreadState, void *())                                   \
  X(PyGILState_Release, void(int))                                             \
  X(PyImport_ImportModule, void *(const char *))                               \
  X(PyLong_AsUnsignedLong, unsigned long(void *))                              \
  X(PyObject_CallMethod, void *(void *, const char *, const char *, ...))      \
  X(PyObject_GetAttrString, void *(void *, const char *))                      \
  X(PyUnicode_AsEncodedString, void *(void *, const char *, const char *))     \
  X(Py_DecRef, void(void *))                                                   \
  X(Py_IsInitialized, int())

namespace {
/// Owns one reference, which is null after an error.
using Reference = std::unique_ptr<void, void (*)(void *)>;

struct Python final : Language {
  std::optional<std::vector<Frame>>
  frames(std::chrono::milliseconds Patience) const override;
  void dropInterpreter(std::vector<Frame> &Native) const override;
  Call describe(const std::vector<Frame> &Inner, std::string_view Symbol,
                UserCode &Users) const override;
  std::string sourceLine(const Place &Where) const override;

  /// Returns false if it gave up, since the lock's holder may be waiting for
  /// the caller.
  bool withLock(std::chrono::milliseconds Patience, Callback<void> Work) const;

  /// These need Python's lock.
  /// \{
  Reference own(void *Object) const {
    if (!Object)
      PyErr_Clear();
    return {Object, Py_DecRef};
  }
  Reference attribute(void *Object, const char *Name) const {
    return own(Object ? PyObject_GetAttrString(Object, Name) : nullptr);
  }
  template <typename... Ts>
  Reference call(const char *Module, const char *Function, Ts... Rest) const {
    Reference Found = own(PyImport_ImportModule(Module));
    return own(Found ? PyObject_CallMethod(Found.get(), Function, Rest...)
                     : nullptr);
  }
  std::string text(void *Value) const;
  Frame readFrame(void *Running, const Frame *Callee) const;
  std::vector<Frame> callsTo(void *Innermost) const;
  /// \}

  // NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define MEMBER(Name, Type) std::add_pointer_t<Type> Name;
  FUNCTIONS(MEMBER)
  MEMBER(PyThreadState_GetUnchecked, void *())
  // NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
};
} // namespace

static const Python *findPython() {
  auto Py = std::make_unique<Python>();
#define RESOLVE(Name, Type) &&resolve(RTLD_DEFAULT, #Name, Py->Name)
  // The second is its name before Python 3.13.
  auto &Holder = Py->PyThreadState_GetUnchecked;
  return (resolve(RTLD_DEFAULT, "PyThreadState_GetUnchecked", Holder) ||
          resolve(RTLD_DEFAULT, "_PyThreadState_UncheckedGet", Holder))
                 FUNCTIONS(RESOLVE)
             ? Py.release()
             : nullptr;
}

const Language *launchcheck::python() {
  const Python *Py = findOnce<findPython>();
  return Py && Py->Py_IsInitialized() ? Py : nullptr;
}

bool Python::withLock(std::chrono::milliseconds Patience,
                      Callback<void> Work) const {
  // PyGILState_Check always says yes once there has been a subinterpreter.
  if (void *Holder = PyThreadState_GetUnchecked();
      Holder && Holder == PyGILState_GetThisThreadState()) {
    asProgram([&] {
      void *Type, *Value, *Traceback;
      PyErr_Fetch(&Type, &Value, &Traceback);
      Work();
      PyErr_Restore(Type, Value, Traceback);
    });
    return true;
  }
  // It outlives a caller that has given up.
  struct Handover {
    std::mutex Mutex;
    std::condition_variable Finished;
    bool IsWanted = true;
  };
  auto Shared = std::make_shared<Handover>();
  std::thread([this, Shared, Work] {
    // The caller may be a daemon thread, which the interpreter does not await.
    if (!Py_IsInitialized())
      return;
    int State = PyGILState_Ensure();
    std::lock_guard Guard(Shared->Mutex);
    if (std::exchange(Shared->IsWanted, false))
      Work();
    // The caller may end the interpreter as soon as it goes on.
    PyGILState_Release(State);
    Shared->Finished.notify_one();
  }).detach();
  bool IsDone = false;
  stepAside([&] {
    std::unique_lock Guard(Shared->Mutex);
    IsDone = Shared->Finished.wait_for(Guard, Patience,
                                       [&] { return !Shared->IsWanted; });
    Shared->IsWanted = false;
  });
  return IsDone;
}

std::string Python::text(void *Value) const {
  // That handler gives back the bytes of a path that is not UTF-8.
  Reference Bytes =
      own(Value ? PyUnicode_AsEncodedString(Value, "utf-8", "surrogateescape")
                : nullptr);
  return Bytes ? PyBytes_AsString(Bytes.get()) : "";
}

static std::string_view packageOf(const Frame &F) {
  if (F.Interpreter)
    return std::string_view(F.Scope).substr(0, F.Scope.find('.'));
  std::string_view Path = F.Module;
  if (contains(Path, "/libtorch"))
    return "torch";
  constexpr std::string_view Packages = "-packages/";
  size_t At = Path.rfind(Packages);
  if (At == Path.npos)
    return "";
  Path.remove_prefix(At + Packages.size());
  return Path.substr(0, Path.find_first_of("/."));
}

Frame Python::readFrame(void *Running, const Frame *Callee) const {
  Reference Code = own(PyFrame_GetCode(Running));
  Frame F{{text(attribute(Code.get(), "co_filename").get()),
           unsigned(std::max(PyFrame_GetLineNumber(Running), 0))},
          text(attribute(Code.get(), "co_name").get()),
          this};
  if (Reference Globals = attribute(Running, "f_globals"))
    F.Scope = text(PyDict_GetItemString(Globals.get(), "__name__"));
  // The code that torch.compile writes has the line of the function's start.
  F.IsCompiled =
      Callee && startsWith(Callee->Scope, "torch._dynamo") &&
      !startsWith(F.Function, "<") &&
      F.Where.Line ==
          PyLong_AsUnsignedLong(attribute(Code.get(), "co_firstlineno").get());
  // These packages may be installed from a checkout. Code with no file is
  // generated, unless it was typed at a prompt.
  const std::string &File = F.Where.File;
  F.InLibrary = F.IsCompiled ||
                isOneOf(packageOf(F), "cupy cupyx jax numba torch triton") ||
                (startsWith(File, "<")
                     ? F.Scope != "__main__" || startsWith(File, "<frozen")
                     : containsAny(File, {"/lib/python", "/lib64/python"}));
  return F;
}

std::vector<Frame> Python::callsTo(void *Innermost) const {
  constexpr size_t MaxDepth = 128;
  std::vector<Frame> Frames{readFrame(Innermost, nullptr)};
  bool HasOwn = false, IsInRunner = false;
  for (Reference Caller = own(PyFrame_GetBack(Innermost));
       Caller && Frames.size() < MaxDepth;
       Caller = own(PyFrame_GetBack(Caller.get()))) {
    HasOwn |= !Frames.back().InLibrary;
    Frames.push_back(readFrame(Caller.get(), &Frames.back()));
    // What started the test or the shell may look like the user's.
    IsInRunner |=
        HasOwn && isOneOf(packageOf(Frames.back()), "_pytest IPython");
    Frames.back().InLibrary |= IsInRunner;
  }
  return Frames;
}

/// Whether this is a thread on which PyTorch runs backward().
static bool isInBackwardPass() {
  char Name[16] = "";
  pthread_getname_np(pthread_self(), Name, sizeof(Name));
  return startsWith(Name, "pt_autograd_");
}

std::optional<std::vector<Frame>>
Python::frames(std::chrono::milliseconds Patience) const {
  bool IsBackward = isInBackwardPass();
  std::vector<Frame> Own;
  if (!IsBackward && !PyGILState_GetThisThreadState())
    return Own;
  std::vector<std::vector<Frame>> Waiting;
  if (!withLock(Patience, [&, Self = pthread_self()] {
        Reference All = call("sys", "_current_frames", "");
        void *Thread, *Innermost;
        for (ssize_t At = 0;
             All && PyDict_Next(All.get(), &At, &Thread, &Innermost);)
          if (PyLong_AsUnsignedLong(Thread) == Self)
            Own = callsTo(Innermost);
          else if (IsBackward && startsWith(readFrame(Innermost, nullptr).Scope,
                                            "torch.autograd"))
            Waiting.push_back(callsTo(Innermost));
      }))
    return std::nullopt;
  // With several, nothing tells whose work this is.
  if (Waiting.size() == 1)
    Own.insert(Own.end(), Waiting[0].begin(), Waiting[0].end());
  return IsBackward && Own.empty() ? std::nullopt : std::optional(Own);
}

void Python::dropInterpreter(std::vector<Frame> &Native) const {
  auto IsInterpreter = [](const Frame &F) {
    return !F.InSharedLibrary ||
           containsAny(F.Module, {"/lib-dynload/", "/libffi", "/libpython"});
  };
  // One extension may call another through it, with no Python code between.
  auto End = std::find_if(Native.begin(), Native.end(), [](const Frame &F) {
    return startsWith(F.Function, "_PyEval_EvalFrame");
  });
  if (End == Native.end())
    End = std::find_if(Native.begin(), End, IsInterpreter);
  Native.erase(std::remove_if(Native.begin(), End, IsInterpreter),
               Native.end());
}

std::string Python::sourceLine(const Place &Where) const {
  std::string Line;
  withLock(std::chrono::seconds(2), [&] {
    Line =
        text(call("linecache", "getline", "sI", Where.File.c_str(), Where.Line)
                 .get());
  });
  return Line.substr(0, Line.find('\n'));
}

static std::string_view torchOperation(const std::vector<Frame> &Inner) {
  constexpr std::string_view Operations = "at::_ops::";
  for (auto F = Inner.rbegin(); F != Inner.rend(); ++F)
    if (std::string_view Name = F->Function; startsWith(Name, Operations)) {
      Name.remove_prefix(Operations.size());
      return Name.substr(0, Name.find("::"));
    }
  return "";
}

static PythonLibrary libraryOf(const std::vector<Frame> &Inner,
                               std::string_view Symbol, UserCode &Users) {
  const Frame &Launcher = Inner.front(), &Called = Inner.back();
  std::string_view Package = packageOf(Called);
  // torch.compile launches a Triton kernel that it was given as it does its
  // own, whose names have a prefix.
  if (Package == "triton" ||
      (!startsWith(Symbol, "triton_") && torchOperation(Inner).empty() &&
       std::any_of(Inner.begin(), Inner.end(), [](const Frame &F) {
         return F.Scope == "torch._inductor.runtime.triton_heuristics";
       })))
    return {PythonLibrary::Triton, "Triton", /*Raises=*/true};
  if (Package == "numba" || Package == "numba_cuda")
    return {PythonLibrary::Numba, "Numba", /*Raises=*/true};
  if (startsWith(Called.Scope, "cupyx.jit") ||
      contains(Called.Module, "/cupy/_core/raw."))
    return {PythonLibrary::CuPy, "CuPy", /*Raises=*/true};
  // The user's own extension made the launch, or a binding of CUDA's did.
  if ((!Launcher.Interpreter && Users.mayHold(Launcher)) || Package.empty() ||
      Package == "cuda" || Package == "pycuda")
    return {};
  // Another package's operator is called through PyTorch too.
  if (std::string_view Other = packageOf(Launcher);
      Package == "torch" && !Launcher.Interpreter && !Other.empty() &&
      Other != "nvidia")
    Package = Other;
  const char *Known = Package == "torch"            ? "PyTorch"
                      : startsWith(Package, "cupy") ? "CuPy"
                      : startsWith(Package, "jax")  ? "JAX"
                                                    : nullptr;
  return {PythonLibrary::Closed, std::string(Known ? Known : Package),
          /*Raises=*/Known != nullptr};
}

Language::Call Python::describe(const std::vector<Frame> &Inner,
                                std::string_view Symbol,
                                UserCode &Users) const {
  std::string Work;
  auto Add = [&](const auto &...Parts) {
    Work += concat(Work.empty() ? "" : ", ", Parts...);
  };
  if (std::string_view Operation = torchOperation(Inner); !Operation.empty())
    Add("in aten::", Operation);
  if (auto Compiled = std::find_if(Inner.begin(), Inner.end(),
                                   [](const Frame &F) { return F.IsCompiled; });
      Compiled != Inner.end())
    Add("in what torch.compile made of '", Compiled->Function, "'");
  if (isInBackwardPass())
    Add("during the backward pass");
  return {libraryOf(Inner, Symbol, Users), Work};
}
