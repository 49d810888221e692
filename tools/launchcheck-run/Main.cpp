//===- Main.cpp - Checks an unmodified program ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Child.h"
#include "Host/Environment.h"
#include "Interception.h"
#include "Report/Options.h"
#include "launchcheck/Formats/File.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <cstring>
#include <iostream>
#include <sys/wait.h>
#include <unistd.h>

using namespace launchcheck;

static constexpr int CouldNotCheck = 2;

[[noreturn]] static void fail(const std::string &Message) {
  std::cerr << "launchcheck-run: error: " << printable(Message) << '\n';
  std::exit(CouldNotCheck);
}

static void warn(const Failure &Message) {
  if (Message)
    std::cerr << "launchcheck: warning: " << printable(*Message) << '\n';
}

/// Consumes the options, and passes them on through the environment.
static Options readOptions(char **&Argv) {
  const char *Inherited = std::getenv(environment::Options);
  std::string Text = Inherited ? Inherited : "";
  for (; *Argv && **Argv == '-'; ++Argv) {
    std::string_view Argument = *Argv;
    if (Argument == "--") {
      ++Argv;
      break;
    }
    if (Argument == "--help" || Argument == "-h" || Argument == "--version") {
      std::cout << (Argument == "--version"
                        ? "launchcheck-run " LAUNCHCHECK_VERSION "\n"
                        : "usage: launchcheck-run [options] -- PROGRAM "
                          "[ARGUMENTS]\n" +
                              Options::help("--"));
      if (!std::cout.flush())
        fail(concat("cannot write to standard output: ", std::strerror(errno)));
      std::exit(0);
    }
    size_t Equals = Argument.find('=');
    if (Equals == Argument.npos)
      fail(concat("give '", Argument,
                  "' as --NAME=VALUE; --help lists the options"));
    std::string Name(
        Argument.substr(0, Equals).substr(startsWith(Argument, "--") ? 2 : 1));
    std::replace(Name.begin(), Name.end(), '-', '_');
    Text += Options::item(Name, Argument.substr(Equals + 1));
  }
  Options Chosen;
  for (const std::string &Message : Chosen.parse(Text))
    fail(Message + "; --help lists the options");
  setenv(environment::Options, Options::withAbsolutePaths(Text).c_str(),
         /*replace=*/1);
  return Chosen;
}

int main(int, char **Argv) {
  Options Chosen = readOptions(++Argv);
  if (!*Argv)
    fail("no program is named; usage: launchcheck-run [options] -- PROGRAM "
         "[ARGUMENTS]");
  // A run that never calls CUDA has a log too.
  if (!Chosen.LogPath.empty() && !contains(Chosen.LogPath, "%p"))
    warn(createFile(Chosen.LogPath));
  ChildRunner Runner;
  Interception Run;
  if (Failure F = Run.arrange(*Argv))
    fail(*F);

  int Status = Runner.run(Argv);
  for (const std::string &Message : Run.addJournals())
    warn(Message);
  std::string Outcomes;
  Failure Obstacle = Run.finish(Outcomes);
  warn(Obstacle);
  bool IsUnchecked = Obstacle || contains(Outcomes, status::Unchecked),
       HasFailed = Chosen.ExitCode && contains(Outcomes, status::Failed);
  if (IsUnchecked || HasFailed)
    tellRunner(IsUnchecked ? status::Unchecked : status::Failed);

  if (WIFSIGNALED(Status))
    dieOf(WTERMSIG(Status));
  if (WEXITSTATUS(Status))
    return WEXITSTATUS(Status);
  return IsUnchecked ? CouldNotCheck : HasFailed ? Chosen.ExitCode : 0;
}
