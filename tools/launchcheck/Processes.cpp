//===- Processes.cpp - Work in processes of its own -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Processes.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <cstring>
#include <filesystem>
#include <map>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace launchcheck;

namespace {
struct Child {
  size_t Task;
  /// A file in memory, which takes its results.
  int Output;
  int Status = 0;
};

/// The outermost one also owns what its children start, and their temporary
/// files. A signal that ends the program waits until all of those are gone.
class Children {
public:
  explicit Children(bool IsOutermost) : IsOutermost(IsOutermost) {
    sigemptyset(&Watched);
    sigaddset(&Watched, SIGCHLD);
    for (int Signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
      if (struct sigaction Action; IsOutermost &&
                                   !sigaction(Signal, nullptr, &Action) &&
                                   Action.sa_handler != SIG_IGN)
        sigaddset(&Watched, Signal);
    std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &Watched, &Before);
    // The compilers of a worker that is killed become our children.
    prctl(PR_SET_CHILD_SUBREAPER, IsOutermost);
    if (!IsOutermost ||
        llvm::sys::fs::createUniqueDirectory("launchcheck", Folder) ||
        llvm::sys::fs::make_absolute(Folder))
      Folder.clear();
  }
  Children(const Children &) = delete;
  ~Children() { close(); }

  bool empty() const { return Running.empty(); }

  /// Returns false, with errno set, if there is no new process.
  bool start(size_t Task, llvm::function_ref<std::string(size_t)> Work) {
    Child New{Task, memfd_create("launchcheck", MFD_CLOEXEC)};
    pid_t Id = New.Output < 0 ? -1 : fork();
    if (Id < 0) {
      if (New.Output >= 0)
        ::close(New.Output);
      return false;
    }
    // Both sides do this, so that it holds whichever runs first.
    if (IsOutermost)
      setpgid(Id, Id);
    if (Id) {
      Running[Id] = New;
      return true;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // It shows its progress from the background.
    std::signal(SIGTTOU, SIG_IGN);
    sigprocmask(SIG_SETMASK, &Before, nullptr);
    if (!Folder.empty())
      setenv("TMPDIR", Folder.c_str(), /*replace=*/1);
    llvm::raw_fd_ostream(New.Output, /*shouldClose=*/true) << Work(Task);
    _exit(0);
  }

  /// Waits a moment for one to end.
  std::optional<Child> finish() {
    int Status = 0;
    pid_t Ended = waitpid(-1, &Status, WNOHANG);
    if (auto Done = Running.extract(Ended))
      return Child{Done.mapped().Task, Done.mapped().Output, Status};
    constexpr timespec Moment{0, 20'000'000};
    if (int Signal = Ended > 0 ? 0 : sigtimedwait(&Watched, nullptr, &Moment);
        Signal > 0 && Signal != SIGCHLD) {
      std::raise(Signal);
      close();
    }
    return std::nullopt;
  }

private:
  void close() {
    for (const auto &[Group, Each] : Running)
      kill(-Group, SIGKILL);
    for (const auto &[Group, Each] : Running)
      while (waitpid(-Group, nullptr, 0) > 0)
        continue;
    std::error_code Ignored;
    std::filesystem::remove_all(Folder.c_str(), Ignored);
    sigprocmask(SIG_SETMASK, &Before, nullptr);
  }

  bool IsOutermost;
  sigset_t Watched, Before;
  llvm::SmallString<128> Folder;
  /// Each of the outermost leads a process group.
  std::map<pid_t, Child> Running;
};
} // namespace

static Failure collect(const Child &Ended, std::string &Output) {
  if (WIFSIGNALED(Ended.Status))
    return concat("the checker crashed (", strsignal(WTERMSIG(Ended.Status)),
                  ')');
  if (WEXITSTATUS(Ended.Status))
    return concat("the checker exited with status ", WEXITSTATUS(Ended.Status));
  return readFile(concat("/proc/self/fd/", Ended.Output), Output);
}

Processes::Processes(unsigned Parallel) {
  void *Page = mmap(nullptr, sizeof(State), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Page == MAP_FAILED)
    llvm::report_bad_alloc_error("cannot map a page");
  Shared = new (Page)
      State{llvm::hardware_concurrency(Parallel).compute_thread_count() - 1, 0};
}

Processes::~Processes() { munmap(Shared, sizeof(State)); }

bool Processes::takeSlot() {
  unsigned Spare = Shared->SpareSlots;
  return Spare && Shared->SpareSlots.compare_exchange_strong(Spare, Spare - 1);
}

std::vector<Processes::Result>
Processes::run(size_t Count, llvm::function_ref<std::string(size_t)> Work) {
  std::vector<Result> Results(Count);
  Children Own(/*IsOutermost=*/!IsNested);
  auto WorkInChild = [&](size_t Task) {
    IsNested = true;
    return Work(Task);
  };
  for (size_t Next = 0; Next < Count || !Own.empty();) {
    if (Next < Count && (Own.empty() || takeSlot())) {
      if (Own.start(Next++, WorkInChild))
        continue;
      Results[Next - 1].Problem =
          concat("cannot start a process: ", std::strerror(errno));
    } else if (std::optional<Child> Ended = Own.finish()) {
      Result &Out = Results[Ended->Task];
      Out.Problem = collect(*Ended, Out.Output);
      close(Ended->Output);
    } else {
      continue;
    }
    Shared->SpareSlots += !Own.empty();
  }
  return Results;
}
