//===- Backtrace.h - Our copy of libbacktrace -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The build gives the copy these names, and hides its others, since the program
// may have one of its own. Not every GCC that has the library has its header.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPORT_BACKTRACE_H
#define LAUNCHCHECK_RUNTIME_REPORT_BACKTRACE_H

#include <cstdint>

struct BacktraceState;
using BacktraceError = void(void *Data, const char *Message, int Number);
using BacktraceLine = int(void *Data, uintptr_t Address, const char *File,
                          int Line, const char *Function);
using BacktraceSymbol = void(void *Data, uintptr_t Address, const char *Name,
                             uintptr_t Start, uintptr_t Size);

#pragma GCC visibility push(hidden)
extern "C" {
BacktraceState *__launchcheck_backtrace_create_state(const char *Program,
                                                     int Threaded,
                                                     BacktraceError *OnError,
                                                     void *Data);
int __launchcheck_backtrace_pcinfo(BacktraceState *State, uintptr_t Address,
                                   BacktraceLine *OnLine,
                                   BacktraceError *OnError, void *Data);
int __launchcheck_backtrace_syminfo(BacktraceState *State, uintptr_t Address,
                                    BacktraceSymbol *OnSymbol,
                                    BacktraceError *OnError, void *Data);
}
#pragma GCC visibility pop

#endif // LAUNCHCHECK_RUNTIME_REPORT_BACKTRACE_H
