//===- Workers.cpp - Checking files in parallel ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workers.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <cstring>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace launchcheck;

namespace {
struct Worker {
  const Job *Task;
  /// A file in memory, which takes its results.
  int Output;
};
} // namespace

static Failure collect(const Worker &W, int Status, Results &Out) {
  if (WIFSIGNALED(Status))
    return concat("the checker crashed (", strsignal(WTERMSIG(Status)), ')');
  if (WEXITSTATUS(Status))
    return concat("the checker exited with status ", WEXITSTATUS(Status));
  std::string Text;
  if (Failure F = readFile(concat("/proc/self/fd/", W.Output), Text))
    return F;
  return Out.parse(Text, "the checker's output");
}

void launchcheck::runJobs(const std::vector<Job> &Jobs, unsigned Parallel,
                          llvm::function_ref<Results(const Job &)> Check,
                          Results &Out) {
  constexpr const char *ClearLine = "\r\033[K";
  bool ShowProgress = llvm::errs().is_displayed();
  std::map<pid_t, Worker> Running;
  for (size_t Next = 0; Next < Jobs.size() || !Running.empty();) {
    if (Next < Jobs.size() && Running.size() < Parallel) {
      Worker W{&Jobs[Next++], memfd_create("launchcheck", MFD_CLOEXEC)};
      if (ShowProgress)
        llvm::errs() << ClearLine << '[' << Next << '/' << Jobs.size() << "] "
                     << llvm::sys::path::filename(W.Task->File);
      pid_t Child = W.Output < 0 ? -1 : fork();
      if (!Child) {
        llvm::raw_fd_ostream(W.Output, /*shouldClose=*/true)
            << Check(*W.Task).toJSON();
        _exit(0);
      }
      if (Child > 0)
        Running[Child] = W;
      else
        Out.Problems.push_back(
            {W.Task->File, concat("not checked: cannot start a process: ",
                                  std::strerror(errno))});
      continue;
    }
    int Status = 0;
    if (auto Done = Running.extract(wait(&Status))) {
      if (Failure F = collect(Done.mapped(), Status, Out))
        Out.Problems.push_back(
            {Done.mapped().Task->File, "not checked: " + *F});
      close(Done.mapped().Output);
    }
  }
  if (ShowProgress)
    llvm::errs() << ClearLine;
}
