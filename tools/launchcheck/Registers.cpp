//===- Registers.cpp - Counting with the project's compiler ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Registers.h"
#include "launchcheck/Nvcc/Ptxas.h"
#include "launchcheck/Nvcc/Toolkit.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace launchcheck;

namespace {
struct Scratch {
  SmallString<128> Path;
  FileRemover Remover;

  Failure create(StringRef Extension) {
    if (std::error_code Error =
            sys::fs::createTemporaryFile("launchcheck", Extension, Path))
      return "cannot create a temporary file: " + Error.message();
    Remover.setFile(Path);
    return std::nullopt;
  }
};
} // namespace

/// The first line that reports an error, or else the last line. A warning and
/// the source that it quotes may have the word too.
static StringRef causeIn(StringRef Log) {
  const Regex Error(
      "^[^ ].*(: | )(error|fatal)( #[0-9A-Z-]+)? *:|^(error|fatal) *:"),
      Warning("(: |^[^ ]* )warning( #[0-9A-Z-]+)? *:");
  StringRef Cause;
  for (StringRef Line : split(Log.rtrim(), '\n'))
    if (Cause = Line; Error.match(Line) && !Warning.match(Line))
      break;
  return Cause;
}

/// \p Log gets what the program printed, also if it fails.
static Failure run(const std::vector<std::string> &Arguments,
                   std::string &Log) {
  std::string Program = findProgram(Arguments[0]);
  if (Program.empty())
    return concat("cannot find '", Arguments[0], "'");
  Scratch Output;
  if (Failure F = Output.create("log"))
    return F;
  int Status = sys::ExecuteAndWait(
      Program, SmallVector<StringRef>(Arguments.begin(), Arguments.end()),
      std::nullopt, {StringRef(), Output.Path.str(), Output.Path.str()});
  if (Failure F = readFile(Output.Path.c_str(), Log))
    return F;
  return Status ? concat("'", Program, "' failed: ", causeIn(Log).str())
                : Failure();
}

static std::vector<std::string> with(std::vector<std::string> Arguments,
                                     std::initializer_list<std::string> First) {
  Arguments.insert(Arguments.begin() + 1, First);
  return Arguments;
}

/// In relocatable code ptxas counts a kernel's own registers. The device linker
/// adds those of its callees, and gives its counts even if some are missing.
static Failure measureLinked(const Job &J, const std::vector<std::string> &Own,
                             std::string Object, const std::string &Arch,
                             Results &Out) {
  Scratch Cubin, Linked;
  std::string Log;
  for (Scratch *File : {&Cubin, &Linked})
    if (Failure F = File->create("cubin"))
      return F;
  bool IsNvcc = J.Translated.Compiler == CompilerKind::Nvcc;
  if (!IsNvcc) {
    // nvlink cannot see into Clang's objects.
    Object = Cubin.Path.str();
    std::vector<std::string> DeviceOnly = with(Own, {"-o", Object});
    DeviceOnly.insert(find(DeviceOnly, "--"),
                      {"--cuda-device-only", "--no-offload-arch=all",
                       "--offload-arch=" + Arch});
    if (Failure F = run(DeviceOnly, Log))
      return F;
  }
  std::string Linker =
      findProgram(Toolkit::find(IsNvcc ? Own[0] : "").Root + "/bin/nvlink");
  Failure Error =
      run({Linker.empty() ? "nvlink" : Linker, "-v", "-ignore-host-info",
           "-arch", Arch, Object, "-o", Linked.Path.c_str()},
          Log);
  Profile Counted;
  parsePtxasLog(Log, Counted, Arch);
  std::vector<std::string> Missing = undefinedSymbols(Log);
  for (KernelProfile K : make_second_range(Counted.kernels())) {
    K.IsPartial = !Missing.empty();
    Out.Kernels.add(K);
  }
  if (Missing.empty())
    return Error;
  Out.Notices.push_back(
      {J.File,
       concat("the register counts are partial, since another file defines '",
              shortenName(demangle(Missing[0])), "'",
              Missing.size() > 1 ? concat(" and ", Missing.size() - 1, " more")
                                 : "")});
  return std::nullopt;
}

Failure launchcheck::measureRegisters(const Job &J,
                                      const std::vector<std::string> &Own,
                                      Results &Out) {
  Scratch Object;
  if (Failure F = Object.create("o"))
    return F;
  std::string Log;
  if (Failure F = run(with(Own, {J.Translated.Compiler == CompilerKind::Nvcc
                                     ? "-Xptxas"
                                     : "-Xcuda-ptxas",
                                 "-v", "-o", Object.Path.c_str()}),
                      Log))
    return F;
  if (!contains(Log, "ptxas info"))
    Out.Notices.push_back(
        {J.File,
         "no register counts, since its command makes no machine code"});
  if (!is_contained(J.Translated.Flags, "-fgpu-rdc")) {
    parsePtxasLog(Log, Out.Kernels);
    return std::nullopt;
  }
  for (const std::string &Arch : assembledTargets(Log))
    if (Failure F = measureLinked(J, Own, Object.Path.c_str(), Arch, Out))
      return F;
  return std::nullopt;
}
