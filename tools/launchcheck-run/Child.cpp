//===- Child.cpp - Runs a program as if we were not there -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Child.h"
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

/// What a shell returns.
static constexpr int NotExecutable = 126, NotFound = 127, SignalBase = 128;

static sigset_t only(int Signal) {
  sigset_t Set;
  sigemptyset(&Set);
  sigaddset(&Set, Signal);
  return Set;
}

namespace {
/// A signal does not say whether it was sent to us alone, or to our whole group
/// or job. So an idle process in the group tells whether it got one too.
class GroupProbe {
public:
  /// \p Arguments is the end of our own command line.
  explicit GroupProbe(char **Arguments) {
    int Ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Ends))
      return;
    Process = fork();
    Socket = Ends[!Process];
    close(Ends[!!Process]);
    if (Process)
      return;
    // A signal that is sent to us by name must not reach it.
    prctl(PR_SET_NAME, "signal-probe");
    while (Arguments[1])
      ++Arguments;
    std::memset(program_invocation_name, 0,
                std::strchr(*Arguments, 0) - program_invocation_name);
    serve();
  }
  GroupProbe(const GroupProbe &) = delete;
  ~GroupProbe() {
    if (Process > 0 && !kill(Process, SIGKILL))
      waitpid(Process, nullptr, 0);
  }

  bool alsoGot(int Signal) const {
    bool Answer = false;
    if (send(Socket, &Signal, sizeof(Signal), MSG_NOSIGNAL) > 0)
      TEMP_FAILURE_RETRY(recv(Socket, &Answer, sizeof(Answer), 0));
    return Answer;
  }

private:
  [[noreturn]] void serve() const {
    // A job's manager signals its processes one after another.
    // Waiting for one that keeps coming to us alone would merge its repeats.
    constexpr timespec Patience = {0, 50'000'000}, None = {};
    for (int Signal, Missed = 0;
         recv(Socket, &Signal, sizeof(Signal), 0) > 0;) {
      sigset_t Wanted = only(Signal);
      bool Answer = sigtimedwait(&Wanted, nullptr,
                                 Signal == Missed ? &None : &Patience) > 0;
      Missed = Answer ? 0 : Signal;
      send(Socket, &Answer, sizeof(Answer), MSG_NOSIGNAL);
    }
    _exit(0);
  }

  pid_t Process = -1;
  int Socket = -1;
};
} // namespace

/// A reader may be waiting for the program to close one.
static void closeInheritedFiles() {
  std::error_code Ignored;
  std::vector<int> Open;
  for (const auto &Entry :
       std::filesystem::directory_iterator("/proc/self/fd", Ignored))
    Open.push_back(std::stoi(Entry.path().filename()));
  for (int File : Open)
    if (File != STDERR_FILENO)
      close(File);
}

/// Has the signal do to us what it does by default.
static void succumbTo(int Signal) {
  sigset_t Set = only(Signal);
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
  sigprocmask(SIG_UNBLOCK, &Set, nullptr);
  sigprocmask(SIG_BLOCK, &Set, nullptr);
}

launchcheck::ChildRunner::ChildRunner() {
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Before);
}

int launchcheck::ChildRunner::run(char **Arguments) {
  sighandler_t OnChild = std::signal(SIGCHLD, SIG_DFL);
  // These survive an exec, but no fork.
  itimerval Timers[ITIMER_PROF + 1], Stopped = {};
  for (auto Kind : {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF})
    setitimer(Kind, &Stopped, &Timers[Kind]);
  pid_t Child = fork();
  if (Child <= 0) {
    if (!Child) {
      // SIGKILL cannot be passed on in any other way.
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      for (auto Kind : {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF})
        setitimer(Kind, &Timers[Kind], nullptr);
      std::signal(SIGCHLD, OnChild);
      sigprocmask(SIG_SETMASK, &Before, nullptr);
      execvp(Arguments[0], Arguments);
    }
    int Cause = errno;
    std::fprintf(stderr, "launchcheck-run: error: cannot run '%s': %s\n",
                 Arguments[0], std::strerror(Cause));
    _exit(Cause == ENOENT ? NotFound : NotExecutable);
  }

  closeInheritedFiles();
  // Being the younger, it gets no signal that the child has missed.
  GroupProbe Group(Arguments);
  bool IsSuspending = false;
  for (int Status, StoppedBy = 0;;) {
    if (waitpid(Child, &Status, WNOHANG | WUNTRACED | WCONTINUED) > 0) {
      if (WIFEXITED(Status) || WIFSIGNALED(Status))
        return Status;
      StoppedBy = WIFSTOPPED(Status) ? WSTOPSIG(Status) : 0;
    }
    // The shell waits for us to stop. Whoever sent SIGSTOP to the child alone
    // will also continue it alone, unless that was its answer to Ctrl-Z, which
    // we may learn of only later.
    if (StoppedBy && (StoppedBy != SIGSTOP || IsSuspending)) {
      if (sigset_t Pending;
          !sigpending(&Pending) && !sigismember(&Pending, SIGCONT))
        succumbTo(StoppedBy);
      StoppedBy = 0;
    }
    siginfo_t Info;
    int Signal = sigwaitinfo(&All, &Info);
    IsSuspending = Signal == SIGTSTP || (IsSuspending && Signal != SIGCONT);
    if (Signal < 0 || (Signal == SIGCHLD && Info.si_code > 0) ||
        (Group.alsoGot(Signal) && getpgid(Child) == getpgrp()) ||
        Info.si_pid == Child)
      continue;
    if (Info.si_code == SI_QUEUE)
      sigqueue(Child, Signal, Info.si_value);
    else
      kill(Child, Signal);
  }
}

void launchcheck::dieOf(int Signal) {
  // Our core file would replace the child's.
  rlimit NoCore{};
  setrlimit(RLIMIT_CORE, &NoCore);
  succumbTo(Signal);
  _exit(SignalBase + Signal);
}
