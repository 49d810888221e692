//===- Main.cpp - Checks an unmodified program ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Installation.h"
#include "Child.h"
#include "Driver/Libraries.h"
#include "Report/Journal.h"
#include "Report/Options.h"
#include "launchcheck/Formats/File.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <climits>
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

static std::string installedLibrary(const char *Name) {
  std::string Path = installed(concat("lib/", Name));
  if (access(Path.c_str(), R_OK))
    fail(concat("cannot read '", Path, "': ", std::strerror(errno)));
  return Path;
}

/// Adds \p Item to a list in the environment, unless \p Key is in it.
static void extendList(const char *Variable, const std::string &Item,
                       std::string_view Key) {
  const char *Before = std::getenv(Variable);
  if (!Before || !*Before)
    setenv(Variable, Item.c_str(), /*replace=*/1);
  else if (!contains(Before, Key))
    setenv(Variable, concat(Before, ':', Item).c_str(), /*replace=*/1);
}

static void arrangeInterception() {
  constexpr const char *AuditorName = "liblaunchcheck_audit.so";
  std::string Auditor = installedLibrary(AuditorName);
  // The dynamic loader would skip such a path.
  if (contains(Auditor, ":") || Auditor.size() >= NAME_MAX)
    fail(concat("LD_AUDIT cannot name '", Auditor,
                "'; install LaunchCheck at a shorter path, with no colon"));
  extendList("LD_AUDIT", Auditor, AuditorName);
  // With an auditor, the loader sizes the threads' static storage before it has
  // seen the libraries that need some, such as jemalloc.
  extendList("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=8192",
             "optional_static_tls");
  setenv(environment::Injected,
         installedLibrary("liblaunchcheck_rt.so").c_str(), /*replace=*/1);
}

/// Returns the lines of the status file, and removes its folder.
static Failure collect(const std::filesystem::path &StatusPath,
                       std::string &Outcomes) {
  std::error_code Ignored;
  for (const auto &Entry :
       std::filesystem::directory_iterator(StatusPath.parent_path(), Ignored))
    if (Failure F = Entry.path() == StatusPath ? Failure()
                                               : Journal::recover(Entry.path()))
      std::cerr << "launchcheck: warning: " << printable(*F) << '\n';
  Failure Result = readFile(StatusPath, Outcomes);
  std::filesystem::remove_all(StatusPath.parent_path(), Ignored);
  return Result;
}

int main(int, char **Argv) {
  Options Chosen = readOptions(++Argv);
  if (!*Argv)
    fail("no program is named; usage: launchcheck-run [options] -- PROGRAM "
         "[ARGUMENTS]");
  arrangeInterception();

  ChildRunner Runner;
  std::error_code Ignored;
  std::string Folder = std::filesystem::absolute(
      std::filesystem::temp_directory_path(Ignored) / "launchcheck-XXXXXX",
      Ignored);
  if (!mkdtemp(Folder.data()) || appendLine(Folder + "/status", ""))
    fail(concat("cannot create '", Folder,
                "'; set TMPDIR to a folder that can be written"));
  std::string StatusPath = Folder + "/status", Outcomes;
  setenv(environment::Status, StatusPath.c_str(), /*replace=*/1);
  int Status = Runner.run(Argv);
  Failure Obstacle = collect(StatusPath, Outcomes);
  // The program may have a path of its own to the driver.
  if (!Obstacle && !contains(Outcomes, status::HasDriver) &&
      !contains(Outcomes, status::Unchecked) && !driver())
    Obstacle = concat(NoDriver, ", so launches were not checked");
  if (Obstacle)
    std::cerr << "launchcheck: warning: " << printable(*Obstacle) << '\n';

  if (WIFSIGNALED(Status))
    dieOf(WTERMSIG(Status));
  if (WEXITSTATUS(Status))
    return WEXITSTATUS(Status);
  if (Obstacle || contains(Outcomes, status::Unchecked))
    return CouldNotCheck;
  return contains(Outcomes, status::Failed) ? Chosen.ExitCode : 0;
}
