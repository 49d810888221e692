//===- MissingLines.cpp - The lines that libbacktrace loses ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/MissingLines.h"
#include "launchcheck/Rules/Text.h"
#include <cerrno>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace launchcheck;

/// Empty if the program cannot be run.
static std::string outputOf(std::vector<std::string> Command) {
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC))
    return "";
  std::vector<char *> Words(Command.size() + 1);
  std::transform(Command.begin(), Command.end(), Words.begin(),
                 [](std::string &Word) { return Word.data(); });
  posix_spawn_file_actions_t Streams;
  posix_spawn_file_actions_init(&Streams);
  posix_spawn_file_actions_adddup2(&Streams, Pipe[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&Streams, STDERR_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  // With no environment it loads no auditor, and asks no server for symbols.
  char *Environment[] = {nullptr};
  pid_t Child;
  bool Started = !posix_spawnp(&Child, Words[0], &Streams, nullptr,
                               Words.data(), Environment);
  posix_spawn_file_actions_destroy(&Streams);
  close(Pipe[1]);
  std::string Text;
  char Buffer[4096];
  for (ssize_t Size;
       (Size = TEMP_FAILURE_RETRY(read(Pipe[0], Buffer, sizeof(Buffer)))) > 0;)
    Text.append(Buffer, Size);
  close(Pipe[0]);
  if (Started)
    TEMP_FAILURE_RETRY(waitpid(Child, nullptr, 0));
  return Text;
}

std::vector<std::vector<SourceFrame>>
launchcheck::askAddr2line(const std::string &Module,
                          const std::vector<uintptr_t> &Offsets) {
  std::vector<std::string> Command{"llvm-addr2line", "-afi", "-e", Module};
  for (uintptr_t Offset : Offsets)
    Command.push_back(concat("0x", std::hex, Offset));
  std::string Output = outputOf(Command);
  if (Output.empty()) {
    Command[0] = "addr2line";
    Output = outputOf(Command);
  }
  std::istringstream Lines(Output);
  std::vector<std::vector<SourceFrame>> All;
  // Each address is followed by pairs of a function and its "file:line".
  for (std::string Function, Where; std::getline(Lines, Function);) {
    if (startsWith(Function, "0x")) {
      All.emplace_back();
    } else if (std::getline(Lines, Where) && !All.empty()) {
      size_t Colon = Where.rfind(':');
      // Binutils 2.40 mistakes one file of each unit for nvcc's temporary one.
      if (long Line = std::strtol(Where.c_str() + (Colon + 1), nullptr, 10);
          Line > 0 && !contains(Where, ".cudafe1.cpp:"))
        All.back().push_back(
            {Function, Where.substr(0, Colon), unsigned(Line)});
    }
  }
  All.resize(Offsets.size());
  return All;
}
