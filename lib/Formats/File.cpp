//===- File.cpp - Reading and writing whole files -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Formats/File.h"
#include "launchcheck/Rules/Text.h"
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <random>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace launchcheck;

static constexpr off_t MaxFileSize = off_t(1) << 30;

namespace {
class Descriptor {
public:
  Descriptor(const std::string &Path, int Flags)
      : Number(open(Path.c_str(), Flags | O_CLOEXEC, 0666)) {}
  Descriptor(const Descriptor &) = delete;
  ~Descriptor() {
    if (Number < 0)
      return;
    // A forked child shares the lock, so closing alone would not release it.
    flock(Number, LOCK_UN);
    close(Number);
  }

  bool write(std::string_view Text) const {
    while (!Text.empty()) {
      ssize_t Count =
          TEMP_FAILURE_RETRY(::write(Number, Text.data(), Text.size()));
      if (Count < 0)
        return false;
      Text.remove_prefix(Count);
    }
    return true;
  }

  bool lock() const { return TEMP_FAILURE_RETRY(flock(Number, LOCK_EX)) == 0; }

  const int Number;
};

/// Puts off the signals that would leave a temporary file behind.
class HeldSignals {
public:
  HeldSignals() {
    sigset_t Held;
    sigemptyset(&Held);
    for (int Signal : {SIGHUP, SIGINT, SIGTERM})
      sigaddset(&Held, Signal);
    pthread_sigmask(SIG_BLOCK, &Held, &Before);
  }
  HeldSignals(const HeldSignals &) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before;
};
} // namespace

static std::string cannot(const char *Verb, const std::string &Path) {
  std::string Cause = std::generic_category().message(errno);
  return concat("cannot ", Verb, " '", Path, "': ", Cause);
}

Failure launchcheck::readFile(const std::string &Path, std::string &Text) {
  Descriptor File(Path, O_RDONLY);
  struct stat Status;
  if (File.Number < 0 || fstat(File.Number, &Status))
    return cannot("read", Path);
  Text.clear();
  char Buffer[16384];
  while (ssize_t Count =
             TEMP_FAILURE_RETRY(read(File.Number, Buffer, sizeof(Buffer)))) {
    if (Count < 0)
      return cannot("read", Path);
    Text.append(Buffer, Count);
    if (std::max<off_t>(Status.st_size, Text.size()) > MaxFileSize)
      return concat("cannot read '", Path, "': it is above the limit of 1 GiB");
  }
  if (startsWith(Text, "\xEF\xBB\xBF"))
    Text.erase(0, 3);
  return std::nullopt;
}

Failure launchcheck::checkNesting(std::string_view Text) {
  constexpr int Deepest = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth >= 0; ++I) {
    char C = Text[I];
    InString ^= C == '"';
    if (InString)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth > Deepest)
      return concat("it is nested more than ", Deepest, " deep");
  }
  return std::nullopt;
}

/// The caller keeps a whole copy of \p Text until this has succeeded.
static bool overwrite(const std::string &Path, std::string_view Text) {
  Descriptor File(Path, O_WRONLY);
  return File.Number >= 0 && File.write(Text) &&
         !ftruncate(File.Number, Text.size()) && !fsync(File.Number);
}

Failure launchcheck::replaceFile(const std::string &Path,
                                 std::string_view Text) {
  struct stat Status;
  bool Exists = stat(Path.c_str(), &Status) == 0;
  // Renaming would put a file in the place of a device or a pipe.
  if (Exists && !S_ISREG(Status.st_mode)) {
    Descriptor Stream(Path, O_WRONLY);
    return Stream.Number >= 0 && Stream.write(Text) ? Failure()
                                                    : cannot("write", Path);
  }
  std::error_code Ignored;
  std::string Target =
      Exists ? std::filesystem::canonical(Path, Ignored).string() : Path;
  std::string Temporary = concat(Target, ".tmp", std::random_device()());
  HeldSignals UntilDone;
  Descriptor File(Temporary, O_WRONLY | O_CREAT | O_EXCL);
  if (File.Number < 0)
    return cannot("write", Path);
  if (Exists)
    fchmod(File.Number, Status.st_mode);
  bool IsLinked = Exists && Status.st_nlink > 1;
  bool IsSaved = File.write(Text) && !fsync(File.Number);
  if (IsSaved && !IsLinked && !rename(Temporary.c_str(), Target.c_str()))
    return std::nullopt;
  if (IsSaved && IsLinked && !overwrite(Target, Text))
    return concat(cannot("write", Path), "; its new text is in '", Temporary,
                  "'");
  Failure Result = IsSaved && IsLinked ? Failure() : cannot("write", Path);
  unlink(Temporary.c_str());
  return Result;
}

Failure launchcheck::createFile(const std::string &Path) {
  // A pipe's reader would take our close for the end.
  if (!access(Path.c_str(), F_OK))
    return std::nullopt;
  Descriptor File(Path, O_WRONLY | O_CREAT);
  return File.Number < 0 ? cannot("write", Path) : Failure();
}

Failure launchcheck::appendLine(const std::string &Path, std::string Line) {
  Descriptor File(Path, O_RDWR | O_CREAT | O_APPEND);
  if (File.Number < 0 || !File.lock())
    return cannot("write", Path);
  // A writer that was killed may have left half a line.
  char Last = '\n';
  if (off_t Size = lseek(File.Number, 0, SEEK_END);
      Size > 0 && pread(File.Number, &Last, 1, Size - 1) == 1 && Last != '\n')
    Line.insert(0, "\n");
  return File.write(Line + '\n') ? Failure() : cannot("write", Path);
}

Failure
launchcheck::updateFile(const std::string &Path,
                        const std::function<Failure(std::string &)> &Edit) {
  while (true) {
    Descriptor File(Path, O_RDWR | O_CREAT);
    struct stat Locked, Named;
    if (File.Number < 0 || !File.lock() || fstat(File.Number, &Locked))
      return cannot("write", Path);
    // The last holder of the lock may have replaced the file that we opened.
    if (stat(Path.c_str(), &Named) || Named.st_ino != Locked.st_ino)
      continue;
    std::string Text;
    if (Failure F = S_ISREG(Locked.st_mode) ? readFile(Path, Text) : Failure())
      return F;
    if (Failure F = Edit(Text))
      return F;
    return replaceFile(Path, Text);
  }
}
