//===- Interception.cpp - Puts our driver in the way ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interception.h"
#include "../Installation.h"
#include "Driver/Libraries.h"
#include "Host/Environment.h"
#include "Host/LoadedFiles.h"
#include "Host/Subprocess.h"
#include "Report/Journal.h"
#include "launchcheck/Rules/Text.h"
#include <cstring>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

using namespace launchcheck;
namespace fs = std::filesystem;

static std::string variable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

static void prepend(const char *Name, const std::string &Item) {
  std::string Before = variable(Name);
  setenv(Name, (Before.empty() ? Item : concat(Item, ':', Before)).c_str(),
         /*replace=*/1);
}

/// As execvp finds it.
static std::string findProgram(const std::string &Name) {
  std::string Folders = contains(Name, "/") ? "" : variable("PATH");
  for (std::string_view Folder : splitList(Folders, ':'))
    if (std::string Path = concat(Folder, '/', Name);
        !access(Path.c_str(), X_OK))
      return Path;
  return Name;
}

/// The dynamic loader then ignores our variables.
static bool changesPrivileges(const std::string &Program) {
  struct stat File;
  return !stat(Program.c_str(), &File) &&
         ((File.st_mode & S_ISUID && File.st_uid != getuid()) ||
          (File.st_mode & S_ISGID && File.st_gid != getgid()) ||
          (getuid() &&
           getxattr(Program.c_str(), "security.capability", nullptr, 0) > 0));
}

/// A shared runtime library loads the driver in the first call to CUDA, which
/// is too late to hook that call. AddressSanitizer stops if a library precedes
/// it.
static bool gainsFromPreload(const std::string &Program) {
  std::string Libraries = outputOf({"ldd", "--", Program}, environ);
  return contains(Libraries, "libcudart") && !contains(Libraries, "asan");
}

Failure Interception::makeFolder() {
  std::error_code Ignored;
  Folder = fs::absolute(fs::temp_directory_path(Ignored) / "launchcheck-XXXXXX",
                        Ignored);
  if (Folder.find_first_of(":;$") != Folder.npos)
    return concat("LD_LIBRARY_PATH cannot name '", Folder,
                  "'; set TMPDIR to another folder");
  // A child may drop its privileges. Others cannot learn the status file's
  // name.
  int Status = -1;
  if (mkdtemp(Folder.data())) {
    StatusPath = Folder + "/status-XXXXXX";
    Status = mkstemp(StatusPath.data());
  }
  if (Status < 0 || fchmod(Status, 0622) || close(Status) ||
      chmod(Folder.c_str(), 0711) ||
      mkdir((Folder + "/journals").c_str(), 0700))
    return concat("cannot create '", Folder,
                  "'; set TMPDIR to a folder that can be written");
  return std::nullopt;
}

Failure Interception::linkLibraries(const std::string &Runtime) const {
  std::error_code Error;
  std::string Shim = installed("lib/launchcheck/libcuda.so.1");
  std::string Driver = fs::canonical(
      fileAt(reinterpret_cast<void *>(driver()->cuCtxGetCurrent))->Path, Error);
  for (auto [Target, Name] : {std::pair(Runtime, "liblaunchcheck_rt.so"),
                              {Driver, RealDriver},
                              {Shim, "libcuda.so.1"},
                              {Shim, "libcuda.so"}})
    if (access(Target.c_str(), R_OK) ||
        symlink(Target.c_str(), concat(Folder, '/', Name).c_str()))
      return concat("cannot link to '", Target, "': ", std::strerror(errno));
  prepend("LD_LIBRARY_PATH", Folder);
  return std::nullopt;
}

Failure Interception::arrange(const std::string &Program) {
  std::string Runtime = installed("lib/liblaunchcheck_rt.so"),
              Path = findProgram(Program);
  bool Preloads = driver() && gainsFromPreload(Path);
  Failure F = makeFolder();
  if (!F && driver())
    F = linkLibraries(Runtime);
  if (F) {
    std::error_code Ignored;
    if (!StatusPath.empty())
      fs::remove_all(Folder, Ignored);
    return F;
  }
  setenv(environment::Injected, Runtime.c_str(), /*replace=*/1);
  setenv(environment::Status, StatusPath.c_str(), /*replace=*/1);
  setenv(environment::Journals, (Folder + "/journals").c_str(), /*replace=*/1);
  // The driver then tells us if it was loaded another way. A profiler's own
  // value stays.
  setenv("CUDA_INJECTION64_PATH", Runtime.c_str(), /*replace=*/0);
  if (changesPrivileges(Path))
    Obstacle = concat("'", Path, "' runs with other privileges than yours");
  else if (!driver())
    Obstacle = NoDriver;
  else if (std::string Before = variable("LD_PRELOAD");
           Preloads && !contains(Folder, " ")) {
    setenv(environment::Preload, Before.c_str(), /*replace=*/1);
    setenv("LD_PRELOAD", concat(Before, ' ', Folder, "/libcuda.so.1").c_str(),
           /*replace=*/1);
  }
  return std::nullopt;
}

std::vector<std::string> Interception::addJournals() const {
  std::vector<std::string> Messages;
  std::error_code Ignored;
  for (const auto &Entry :
       fs::directory_iterator(Folder + "/journals", Ignored))
    if (Failure F = journal::recover(Entry.path()))
      Messages.push_back(*F);
  return Messages;
}

Failure Interception::finish(std::string &Outcomes) const {
  Failure Result = readFile(StatusPath, Outcomes);
  std::error_code Ignored;
  fs::remove_all(Folder, Ignored);
  if (!Result && Obstacle && !contains(Outcomes, status::HasDriver))
    return *Obstacle + ", so launches were not checked";
  return Result;
}
