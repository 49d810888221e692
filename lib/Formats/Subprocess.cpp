//===- Subprocess.cpp - The output of another program ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Formats/Subprocess.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

std::string launchcheck::outputOf(std::vector<std::string> Command,
                                  char *const *Environment) {
  constexpr int PatienceInMilliseconds = 10000;
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC))
    return "";
  std::vector<char *> Words(Command.size() + 1);
  for (size_t I = 0; I < Command.size(); ++I)
    Words[I] = Command[I].data();
  posix_spawn_file_actions_t Streams;
  posix_spawn_file_actions_init(&Streams);
  posix_spawn_file_actions_adddup2(&Streams, Pipe[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&Streams, STDERR_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  pid_t Child;
  bool IsRunning = !posix_spawnp(&Child, Words[0], &Streams, nullptr,
                                 Words.data(), Environment);
  posix_spawn_file_actions_destroy(&Streams);
  close(Pipe[1]);
  std::string Text;
  char Buffer[4096];
  for (pollfd Output{Pipe[0], POLLIN}; IsRunning;) {
    ssize_t Size = poll(&Output, 1, PatienceInMilliseconds) > 0
                       ? read(Pipe[0], Buffer, sizeof(Buffer))
                       : -1;
    if (Size < 0) {
      kill(Child, SIGKILL);
      Text.clear();
    }
    if (Size > 0)
      Text.append(Buffer, Size);
    else
      IsRunning = waitpid(Child, nullptr, 0) < 0 && errno == EINTR;
  }
  close(Pipe[0]);
  return Text;
}
