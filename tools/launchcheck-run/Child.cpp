//===- Child.cpp - Running a program transparently ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Child.h"
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/// What a shell returns.
static constexpr int NotExecutable = 126, NotFound = 127, SignalBase = 128;

launchcheck::ChildRunner::ChildRunner() {
  sigemptyset(&Watched);
  for (int Signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1,
                     SIGUSR2, SIGALRM, SIGABRT, SIGCONT, SIGWINCH})
    sigaddset(&Watched, Signal);
  sigprocmask(SIG_BLOCK, &Watched, &Before);
}

int launchcheck::ChildRunner::run(char **Arguments) {
  sighandler_t OnChild = std::signal(SIGCHLD, SIG_DFL);
  pid_t Child = fork();
  if (Child <= 0) {
    if (!Child) {
      // SIGKILL cannot be passed on in any other way.
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      std::signal(SIGCHLD, OnChild);
      sigprocmask(SIG_SETMASK, &Before, nullptr);
      execvp(Arguments[0], Arguments);
    }
    int Cause = errno;
    std::fprintf(stderr, "launchcheck-run: error: cannot run '%s': %s\n",
                 Arguments[0], std::strerror(Cause));
    _exit(Cause == ENOENT ? NotFound : NotExecutable);
  }
  int Status = 0;
  while (!waitpid(Child, &Status, WNOHANG)) {
    // A terminal's signals go to the whole group, so the child has had those.
    if (siginfo_t Info; sigwaitinfo(&Watched, &Info) > 0 &&
                        Info.si_signo != SIGCHLD && Info.si_code != SI_KERNEL &&
                        Info.si_pid != Child)
      kill(Child, Info.si_signo);
  }
  return Status;
}

void launchcheck::dieOf(int Signal) {
  // Our core file would replace the child's.
  rlimit NoCore{};
  setrlimit(RLIMIT_CORE, &NoCore);
  std::signal(Signal, SIG_DFL);
  sigset_t Only;
  sigemptyset(&Only);
  sigaddset(&Only, Signal);
  sigprocmask(SIG_UNBLOCK, &Only, nullptr);
  std::raise(Signal);
  _exit(SignalBase + Signal);
}
