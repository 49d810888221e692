//===- Interpreter.h - Calls into CPython -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Uses functions that CPython exports from 3.9 on, so it needs no headers.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_INTERPRETER_H
#define LAUNCHCHECK_RUNTIME_REPORT_INTERPRETER_H

#include <chrono>
#include <functional>
#include <string>
#include <sys/types.h>

namespace launchcheck::python {

struct Object;

#define LAUNCHCHECK_PYTHON_FUNCTIONS(X)                                        \
  X(PyBytes_AsString, const char *(Object *))                                  \
  X(PyDict_GetItemString, Object *(Object *, const char *))                    \
  X(PyDict_Next, int(Object *, ssize_t *, Object **, Object **))               \
  X(PyErr_Clear, void())                                                       \
  X(PyErr_Fetch, void(Object **, Object **, Object **))                        \
  X(PyErr_Restore, void(Object *, Object *, Object *))                         \
  X(PyFrame_GetBack, Object *(Object *))                                       \
  X(PyFrame_GetCode, Object *(Object *))                                       \
  X(PyFrame_GetLineNumber, int(Object *))                                      \
  X(PyGILState_Check, int())                                                   \
  X(PyGILState_Ensure, int())                                                  \
  X(PyGILState_GetThisThreadState, void *())                                   \
  X(PyGILState_Release, void(int))                                             \
  X(PyImport_ImportModule, Object *(const char *))                             \
  X(PyLong_AsUnsignedLong, unsigned long(Object *))                            \
  X(PyObject_CallMethod, Object *(Object *, const char *, const char *, ...))  \
  X(PyObject_GetAttrString, Object *(Object *, const char *))                  \
  X(PyUnicode_AsEncodedString, Object *(Object *, const char *, const char *)) \
  X(Py_DecRef, void(Object *))                                                 \
  X(Py_IsInitialized, int())

// The members keep the names under which Python documents the functions.
// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
struct Api {
#define LAUNCHCHECK_MEMBER(Name, Type) std::add_pointer_t<Type> Name;
  LAUNCHCHECK_PYTHON_FUNCTIONS(LAUNCHCHECK_MEMBER)
#undef LAUNCHCHECK_MEMBER
};
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

/// Null unless an interpreter is running in this process.
const Api *api();

/// Runs \p Work with Python's lock, perhaps on another thread. It gives up
/// after \p Patience, since the lock's holder may be waiting for the caller,
/// which must hold no lock of ours.
void withLock(std::chrono::milliseconds Patience,
              const std::function<void()> &Work);

/// Owns one reference, which is null after an error. It needs Python's lock.
class Reference {
public:
  explicit Reference(Object *Owned);
  Reference(const Reference &) = delete;
  ~Reference() { api()->Py_DecRef(Owned); }

  Object *get() const { return Owned; }
  void reset(Object *Other);
  Reference attribute(const char *Name) const;

private:
  Object *Owned;
};

/// Empty unless \p Value is a string.
std::string toText(Object *Value);

} // namespace launchcheck::python

#endif // LAUNCHCHECK_RUNTIME_REPORT_INTERPRETER_H
