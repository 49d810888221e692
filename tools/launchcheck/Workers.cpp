//===- Workers.cpp - Checking files in parallel ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workers.h"
#include "launchcheck/Formats/Packing.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <cstring>
#include <filesystem>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace launchcheck;

namespace {
struct Worker {
  const Job *Task;
  /// A file in memory, which takes its results.
  int Output;
};

/// Owns the workers, what they start, and their temporary files. A signal that
/// ends the program waits until all of those are gone.
class Pool {
public:
  Pool() {
    sigemptyset(&Watched);
    sigaddset(&Watched, SIGCHLD);
    for (int Signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
      if (struct sigaction Action;
          !sigaction(Signal, nullptr, &Action) && Action.sa_handler != SIG_IGN)
        sigaddset(&Watched, Signal);
    std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &Watched, &Before);
    // The compilers of a worker that is killed become our children.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (llvm::sys::fs::createUniqueDirectory("launchcheck", Folder) ||
        llvm::sys::fs::make_absolute(Folder))
      Folder.clear();
  }
  Pool(const Pool &) = delete;
  ~Pool() { close(); }

  size_t size() const { return Running.size(); }

  /// Returns false, with errno set, if there is no new process.
  bool start(const Job &Task, const std::string &Entry,
             llvm::function_ref<Outcome(const Job &)> Check) {
    Worker W{&Task, memfd_create("launchcheck", MFD_CLOEXEC)};
    pid_t Child = W.Output < 0 ? -1 : fork();
    if (Child < 0)
      return false;
    // Both sides do this, so that it holds whichever runs first.
    setpgid(Child, Child);
    if (Child) {
      Running[Child] = W;
      return true;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &Before, nullptr);
    if (!Folder.empty())
      setenv("TMPDIR", Folder.c_str(), /*replace=*/1);
    Outcome Made = Check(Task);
    std::string Text = Made.Found.toJSON() + '\0' +
                       pack(std::pair(Made.Summary, Made.Advised));
    llvm::raw_fd_ostream(W.Output, /*shouldClose=*/true) << Text;
    Cache::store(Entry, std::move(Text));
    _exit(0);
  }

  /// Waits for a worker to end, and gives its wait status.
  Worker finish(int &Status) {
    while (true) {
      pid_t Ended = waitpid(-1, &Status, WNOHANG);
      if (auto Done = Running.extract(Ended))
        return Done.mapped();
      if (int Signal = Ended > 0 ? 0 : sigwaitinfo(&Watched, nullptr);
          Signal > 0 && Signal != SIGCHLD) {
        std::raise(Signal);
        close();
      }
    }
  }

private:
  void close() {
    for (const auto &[Group, W] : Running)
      kill(-Group, SIGKILL);
    for (const auto &[Group, W] : Running)
      while (waitpid(-Group, nullptr, 0) > 0)
        continue;
    std::error_code Ignored;
    std::filesystem::remove_all(Folder.c_str(), Ignored);
    sigprocmask(SIG_SETMASK, &Before, nullptr);
  }

  sigset_t Watched, Before;
  llvm::SmallString<128> Folder;
  /// Each leads a process group.
  std::map<pid_t, Worker> Running;
};
} // namespace

static Failure readOutcome(llvm::StringRef Text, Outcome &Out) {
  auto [Found, Rest] = Text.split('\0');
  std::tie(Out.Summary, Out.Advised) =
      unpack<std::pair<std::string, AdviceList>>(Rest);
  return Out.Found.parse(Found, "the checker's output");
}

static Failure collect(const Worker &W, int Status, Outcome &Out) {
  if (WIFSIGNALED(Status))
    return concat("the checker crashed (", strsignal(WTERMSIG(Status)), ')');
  if (WEXITSTATUS(Status))
    return concat("the checker exited with status ", WEXITSTATUS(Status));
  std::string Text;
  if (Failure F = readFile(concat("/proc/self/fd/", W.Output), Text))
    return F;
  return readOutcome(Text, Out);
}

Workers::Workers(unsigned Parallel, std::string CacheFolder)
    : Parallel(llvm::hardware_concurrency(Parallel).compute_thread_count()),
      Kept(std::move(CacheFolder)) {}

std::vector<Outcome>
Workers::run(llvm::ArrayRef<Job> Jobs,
             llvm::function_ref<std::string(const Job &)> Purpose,
             llvm::function_ref<Outcome(const Job &)> Check) {
  std::vector<Outcome> Outcomes(Jobs.size());
  constexpr const char *ClearLine = "\r\033[K";
  bool ShowProgress = llvm::errs().is_displayed();
  Pool Processes;
  for (size_t Next = 0; Next < Jobs.size() || Processes.size();) {
    if (Next < Jobs.size() && Processes.size() < Parallel) {
      const Job &Task = Jobs[Next++];
      std::string Entry = Kept.entryFor(Task, Purpose(Task));
      if (std::optional<std::string> Text = Kept.load(Entry);
          Text && !readOutcome(*Text, Outcomes[Next - 1]))
        continue;
      if (ShowProgress)
        llvm::errs() << ClearLine << '[' << Next << '/' << Jobs.size() << "] "
                     << printable(llvm::sys::path::filename(Task.File));
      if (!Processes.start(Task, Entry, Check))
        Outcomes[Next - 1].Found.Problems.push_back(
            {Task.File, concat("not checked: cannot start a process: ",
                               std::strerror(errno))});
      continue;
    }
    int Status = 0;
    Worker Done = Processes.finish(Status);
    Outcome &Out = Outcomes[Done.Task - Jobs.data()];
    if (Failure F = collect(Done, Status, Out))
      Out.Found.Problems.push_back({Done.Task->File, "not checked: " + *F});
    close(Done.Output);
  }
  if (ShowProgress)
    llvm::errs() << ClearLine;
  return Outcomes;
}
