//===- Symbols.cpp - The functions and lines at an address ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Frames/Frame.h"
#include "Host/LoadedFiles.h"
#include "launchcheck/Formats/Subprocess.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <map>
#include <set>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

using namespace launchcheck;

// The build gives our copy of libbacktrace these names, since the program may
// have one of its own. Not every GCC that has the library has its header.
#pragma GCC visibility push(hidden)
extern "C" {
using OnError = void(void *Data, const char *Message, int Number);
using OnLine = int(void *Data, uintptr_t Address, const char *File, int Line,
                   const char *Function);
using OnSymbol = void(void *Data, uintptr_t Address, const char *Name,
                      uintptr_t Start, uintptr_t Size);
void *__launchcheck_backtrace_create_state(const char *Path, int IsThreaded,
                                           OnError *, void *Data);
int __launchcheck_backtrace_pcinfo(void *State, uintptr_t Address, OnLine *,
                                   OnError *, void *Data);
int __launchcheck_backtrace_syminfo(void *State, uintptr_t Address, OnSymbol *,
                                    OnError *, void *Data);

/// It would read every loaded file into a state that cannot be freed. With this
/// for the loader's list, it reads only the one that it was given, at address
/// 0.
int __launchcheck_dl_iterate_phdr(int (*Visit)(dl_phdr_info *, size_t, void *),
                                  void *Data) {
  dl_phdr_info Only{0, ""};
  return Visit(&Only, sizeof(Only), Data);
}
}
#pragma GCC visibility pop

namespace {
/// What is known of a file, however often it is loaded.
struct File {
  /// Null if it cannot be read.
  void *State = nullptr;
  std::map<uintptr_t, std::vector<Frame>> ByOffset;
  std::set<uintptr_t> AskedOfAddr2line;
};
} // namespace

static void ignore(void *, const char *, int) {}

static std::string pathOf(const Frame &F) {
  return F.InSharedLibrary ? F.Module : concat("/proc/", getpid(), "/exe");
}

static File &fileOf(const Frame &F) {
  static auto &All =
      *new std::map<std::tuple<std::string, ino_t, time_t, long>, File>;
  struct stat Status = {};
  const char *Path = F.InSharedLibrary ? F.Module.c_str() : "/proc/self/exe";
  bool Exists = !stat(Path, &Status);
  auto [It, IsNew] = All.try_emplace(
      {Path, Status.st_ino, Status.st_mtim.tv_sec, Status.st_mtim.tv_nsec});
  if (IsNew && Exists)
    It->second.State = __launchcheck_backtrace_create_state(
        std::get<0>(It->first).c_str(), /*IsThreaded=*/0, ignore, nullptr);
  return It->second;
}

static void setName(void *Out, uintptr_t, const char *Symbol, uintptr_t = 0,
                    uintptr_t = 0) {
  if (auto &F = *static_cast<Frame *>(Out); Symbol) {
    F.Function = shortenName(demangle(Symbol));
    F.InLibrary = isFrameworkSymbol(Symbol);
  }
}

static int addFrame(void *Out, uintptr_t, const char *Source, int Line,
                    const char *Symbol) {
  auto &Frames = *static_cast<std::vector<Frame> *>(Out);
  Frame &F = Frames.emplace_back(Frames.front());
  if (Source && Line > 0)
    F.Where = {Source, unsigned(Line)};
  setName(&F, 0, Symbol);
  return 0;
}

std::vector<Frame> launchcheck::framesAt(const void *Address) {
  // A return address is just past its call.
  const char *Call = static_cast<const char *>(Address) - 1;
  std::optional<LoadedFile> Loaded = fileAt(Call);
  Frame Bare;
  if (!Loaded)
    return {Bare};
  Bare.Module = Loaded->name();
  Bare.Offset = reinterpret_cast<uintptr_t>(Call) - Loaded->Bias;
  Bare.InSharedLibrary = *Loaded->Path;
  File &In = fileOf(Bare);
  auto [It, IsNew] = In.ByOffset.try_emplace(Bare.Offset, 1, Bare);
  std::vector<Frame> &Frames = It->second;
  if (!IsNew || !In.State)
    return Frames;
  __launchcheck_backtrace_pcinfo(In.State, Bare.Offset, addFrame, ignore,
                                 &Frames);
  if (Frames.size() > 1)
    Frames.erase(Frames.begin());
  if (Frames.back().Function.empty())
    __launchcheck_backtrace_syminfo(In.State, Bare.Offset, setName, ignore,
                                    &Frames.back());
  return Frames;
}

/// Where two files have the same inline function, GNU ld leaves both with
/// ranges that cover it. GCC 12's libbacktrace then finds no line for the
/// inline functions and templates that follow, and users call frameworks from
/// those.
static void askAddr2line(const std::vector<Frame> &OfOneFile) {
  std::vector<std::string> Command{"", "-afi", "-e", pathOf(OfOneFile[0])};
  for (const Frame &F : OfOneFile)
    Command.push_back(concat("0x", std::hex, F.Offset));
  std::string Output;
  // With no environment it asks no server for symbols.
  char *Environment[] = {nullptr};
  for (const char *Program : {"llvm-addr2line", "addr2line"}) {
    Command[0] = Program;
    if (Output.empty())
      stepAside([&] { Output = outputOf(Command, Environment); });
  }
  std::istringstream Lines(Output);
  std::vector<std::vector<Frame>> All;
  // Each address is followed by pairs of a function and its "file:line".
  for (std::string Symbol, Where; std::getline(Lines, Symbol);) {
    if (startsWith(Symbol, "0x") && All.size() < OfOneFile.size()) {
      All.push_back({OfOneFile[All.size()]});
    } else if (std::getline(Lines, Where) && !All.empty()) {
      size_t Colon = Where.rfind(':');
      // Binutils 2.40 mistakes one file of each unit for nvcc's temporary one.
      if (long Line = std::strtol(Where.c_str() + (Colon + 1), nullptr, 10);
          Line > 0 && !contains(Where, ".cudafe1.cpp:"))
        addFrame(&All.back(), 0, Where.substr(0, Colon).c_str(), Line,
                 Symbol.c_str());
    }
  }
  File &In = fileOf(OfOneFile[0]);
  for (const std::vector<Frame> &Frames : All)
    if (Frames.size() > 1)
      In.ByOffset[Frames[0].Offset].assign(Frames.begin() + 1, Frames.end());
  for (const Frame &F : OfOneFile)
    In.AskedOfAddr2line.insert(F.Offset);
}

void launchcheck::addMissingLines(std::vector<Frame> &Frames) {
  std::set<std::string> WithLines;
  for (const Frame &F : Frames)
    if (F.Where.Line)
      WithLines.insert(F.Module);
  auto IsMissing = [&](const Frame &F) {
    return !F.Where.Line && WithLines.count(F.Module);
  };
  std::map<std::string, std::vector<Frame>> Wanted;
  for (const Frame &F : Frames)
    if (IsMissing(F) && !fileOf(F).AskedOfAddr2line.count(F.Offset))
      Wanted[F.Module].push_back(F);
  for (const auto &[Module, OfOneFile] : Wanted)
    askAddr2line(OfOneFile);
  for (const Frame &F : std::exchange(Frames, {})) {
    std::vector<Frame> Found;
    if (IsMissing(F))
      Found = fileOf(F).ByOffset[F.Offset];
    if (Found.empty() || !Found[0].Where.Line)
      Found = {F};
    Frames.insert(Frames.end(), Found.begin(), Found.end());
  }
}
