//===- Interception.cpp - Puts our driver in the way ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interception.h"
#include "../Installation.h"
#include "Driver/Libraries.h"
#include "Host/Environment.h"
#include "Report/Journal.h"
#include "launchcheck/Formats/Subprocess.h"
#include "launchcheck/Rules/Text.h"
#include <cstring>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

using namespace launchcheck;
namespace fs = std::filesystem;

/// The file that shows that a folder is of a run which has ended.
static constexpr const char *EndMark = "launchcheck-run.ended";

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
  return contains(Libraries, "libcudart") &&
         !containsAny(Libraries, {"libasan.so", "libclang_rt.asan"});
}

/// Nsight Compute profiles nothing while CUDA_INJECTION64_PATH is set.
static bool involvesNsightCompute(const std::string &Program) {
  return isOneOf(fs::path(Program).filename().native(),
                 "ncu nv-nsight-cu-cli") ||
         std::getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR");
}

Failure Interception::makeFolder() {
  std::error_code Ignored;
  fs::path Base = fs::temp_directory_path(Ignored);
  Folder = fs::absolute((Base.empty() ? "/tmp" : Base) / "launchcheck-XXXXXX",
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

static bool isOpenToAll(const fs::path &Path) {
  std::error_code Ignored;
  for (fs::path Part = Path; Part.has_relative_path();
       Part = Part.parent_path())
    if ((fs::status(Part, Ignored).permissions() &
         (Part == Path ? fs::perms::others_read : fs::perms::others_exec)) ==
        fs::perms::none)
      return false;
  return true;
}

Failure Interception::linkLibraries(std::string &Runtime) const {
  std::error_code Error;
  std::string Shim = installed("lib/launchcheck/libcuda.so.1");
  // Root's children may become a user who cannot read our installation.
  struct statvfs Disk;
  if (!getuid() && !isOpenToAll(Runtime) && !statvfs(Folder.c_str(), &Disk) &&
      !(Disk.f_flag & ST_NOEXEC))
    for (std::string *Path : {&Runtime, &Shim}) {
      fs::path Copy = Folder / fs::path(*Path).filename() += ".copy";
      if (fs::copy_file(*Path, Copy, Error) && !chmod(Copy.c_str(), 0755))
        *Path = Copy;
    }
  for (const auto &[Target, Name] :
       {std::pair(Runtime, "liblaunchcheck_rt.so"),
        {fs::canonical(driverPath(), Error), RealDriver},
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
  OuterStatus = variable(environment::Status);
  setenv(environment::Injected, Runtime.c_str(), /*replace=*/1);
  setenv(environment::Status, StatusPath.c_str(), /*replace=*/1);
  setenv(environment::Journals, (Folder + "/journals").c_str(), /*replace=*/1);
  // The driver then tells us if it was loaded another way. A profiler's own
  // value stays.
  if (!involvesNsightCompute(Path))
    setenv("CUDA_INJECTION64_PATH", Runtime.c_str(), /*replace=*/0);
  if (changesPrivileges(Path))
    Obstacle = concat("'", Path, "' runs with other privileges than yours");
  else if (!driver())
    Obstacle = NoDriver;
  else if (!contains(variable("CUDA_INJECTION64_PATH"), "/liblaunchcheck_rt"))
    Obstacle = "no process loaded our libcuda.so.1, and another tool has "
               "CUDA_INJECTION64_PATH";
  if (std::string Before = variable("LD_PRELOAD");
      Preloads && !changesPrivileges(Path)) {
    setenv(environment::Preload, Before.c_str(), /*replace=*/1);
    // The list cannot hold a space, but the loader can search for a name.
    setenv("LD_PRELOAD",
           concat(Before, ' ', contains(Folder, " ") ? "" : Folder + '/',
                  "libcuda.so.1")
               .c_str(),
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

static bool isInUse(const fs::path &Folder) {
  std::error_code Ignored;
  std::string Variables;
  for (const auto &Process : fs::directory_iterator("/proc", Ignored))
    if (std::isdigit(Process.path().filename().native()[0]) &&
        !readFile(Process.path() / "environ", Variables) &&
        contains(Variables, (Folder / "status-").native()))
      return true;
  return false;
}

/// A daemon may be half-way through loading our libraries, so the links of its
/// run stay until a later run finds them unused.
static void removeEndedRuns(const fs::path &Base) {
  std::error_code Ignored;
  struct stat Status;
  for (const auto &Entry : fs::directory_iterator(Base, Ignored))
    if (const fs::path &Folder = Entry.path();
        startsWith(Folder.filename().native(), "launchcheck-") &&
        !lstat(Folder.c_str(), &Status) && Status.st_uid == getuid() &&
        fs::exists(Folder / EndMark, Ignored) && !isInUse(Folder))
      fs::remove_all(Folder, Ignored);
}

Failure Interception::finish(std::string &Outcomes) const {
  Failure Result = readFile(StatusPath, Outcomes);
  std::error_code Ignored;
  fs::remove_all(Folder + "/journals", Ignored);
  fs::rename(StatusPath, fs::path(Folder) / EndMark, Ignored);
  removeEndedRuns(fs::path(Folder).parent_path());
  setenv(environment::Status, OuterStatus.c_str(), /*replace=*/1);
  if (!Result && Obstacle && !contains(Outcomes, status::HasDriver))
    return *Obstacle + ", so launches were not checked";
  return Result;
}
