//===- NvccFlags.cpp - nvcc's options, as Clang's -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NvccFlags.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace launchcheck;

/// Takes an option and its value off the front. nvcc accepts "-name value",
/// "-name=value", and after a single letter also "-Xvalue".
static bool take(ArrayRef<std::string> &Arguments,
                 std::initializer_list<StringRef> Names, StringRef &Value) {
  for (StringRef Name : Names) {
    Value = Arguments.front();
    if (!Value.consume_front(Name))
      continue;
    if (Value.empty() && Arguments.size() > 1) {
      Arguments.consume_front();
      Value = Arguments.front();
    } else if (!Value.consume_front("=") &&
               (Name.size() > 2 || Value.empty())) {
      continue;
    }
    Arguments.consume_front();
    return true;
  }
  return false;
}

/// Splits at the commas that are not quoted, escaped or within brackets.
static std::vector<std::string> splitValues(StringRef List) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  int Depth = 0;
  while (!List.empty()) {
    bool Escaped = List.starts_with("\\,") && List.consume_front("\\");
    char C = List.front();
    List = List.drop_front();
    Quoted ^= C == '"';
    Depth += (C == '(' || C == '[') - (C == ')' || C == ']');
    if (C == ',' && !Escaped && !Quoted && !Depth)
      Items.emplace_back();
    else
      Items.back() += C;
  }
  return Items;
}

static void appendWords(StringRef Text, std::vector<std::string> &Out) {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  append_range(Out, Words);
}

Failure launchcheck::expandFiles(std::vector<std::string> &Arguments,
                                 const std::string &Directory, bool IsNvcc,
                                 unsigned &FilesRead, unsigned Depth) {
  constexpr unsigned MostDepth = 15, MostFiles = 1000;
  std::vector<std::string> Expanded;
  for (ArrayRef<std::string> Rest = Arguments; !Rest.empty();) {
    std::vector<std::string> Files;
    if (StringRef List; IsNvcc && take(Rest, {"--options-file", "-optf"}, List))
      Files = splitValues(List);
    else if (startsWith(Rest.front(), "@"))
      Files = {Rest.consume_front().substr(1)};
    else
      Expanded.push_back(Rest.consume_front());
    for (const std::string &Name : Files) {
      SmallString<128> Path(Name);
      sys::path::make_absolute(Directory, Path);
      if (Depth == MostDepth)
        return concat("'", Path.c_str(), "' includes itself");
      if (++FilesRead > MostFiles)
        return concat("its command reads more than ", MostFiles,
                      " response files");
      std::string Text;
      if (Failure F = readFile(Path.c_str(), Text))
        return F;
      std::vector<std::string> Words;
      appendWords(Text, Words);
      if (Failure F =
              expandFiles(Words, Directory, IsNvcc, FilesRead, Depth + 1))
        return F;
      append_range(Expanded, Words);
    }
  }
  Arguments = std::move(Expanded);
  return std::nullopt;
}

static bool changesParse(StringRef Flag) {
  constexpr StringLiteral Prefixes[] = {
      "-std=",  "-march=", "-mavx",      "-msse",           "-mfma",
      "-mf16c", "-mbmi",   "--sysroot=", "--gcc-toolchain="};
  constexpr StringLiteral Whole[] = {"-O1",
                                     "-O2",
                                     "-O3",
                                     "-fopenmp",
                                     "-pthread",
                                     "-fno-exceptions",
                                     "-fno-rtti",
                                     "-fsigned-char",
                                     "-funsigned-char",
                                     "-fms-extensions"};
  return is_contained(Whole, Flag) || any_of(Prefixes, [&](StringRef Prefix) {
           return Flag.starts_with(Prefix);
         });
}

void launchcheck::translateHostFlags(ArrayRef<std::string> Arguments,
                                     Command &Out) {
  constexpr StringLiteral WithValue[] = {"-I",       "-D",      "-U",
                                         "-isystem", "-iquote", "-idirafter",
                                         "-include", "-imacros"};
  while (!Arguments.empty()) {
    StringRef Flag = Arguments.consume_front();
    if (is_contained(WithValue, Flag) && !Arguments.empty())
      Out.Flags.insert(Out.Flags.end(),
                       {Flag.str(), Arguments.consume_front()});
    else if (changesParse(Flag) || any_of(WithValue, [&](StringRef Name) {
               return Flag.starts_with(Name);
             }))
      Out.Flags.push_back(Flag.str());
  }
}

static Failure addTargets(StringRef List, unsigned CudaMajor,
                          std::vector<Device> &Targets) {
  for (StringRef Name : split(List, ',')) {
    Name = Name.trim("\\\"'[] ");
    if (Name == "all" || Name == "all-major") {
      // CUDA 13 dropped what is older than sm_75, and renamed sm_101.
      for (const Device &D : knownArchitectures())
        if (unsigned N = D.Capability;
            (CudaMajor >= 13 ? N >= 75 && N != 101 : N != 88 && N != 110) &&
            (Name == "all" || N % 10 == 0 || (N == 75 && CudaMajor >= 13)))
          parseArchitectures(D.Name, Targets);
    } else if (Name != "native") {
      Name.consume_front("lto_");
      if (Failure F = parseArchitectures(Name, Targets))
        return F;
    }
  }
  return std::nullopt;
}

Failure launchcheck::translateNvcc(ArrayRef<std::string> Arguments,
                                   unsigned CudaMajor, Command &Out) {
  std::vector<std::string> Host;
  SmallVector<StringRef> Codes;
  StringRef Virtual, Value;
  bool HasCode = false, Relocatable = false;
  auto Pass = [&](std::initializer_list<StringRef> Names, const char *As) {
    if (!take(Arguments, Names, Value))
      return false;
    for (const std::string &Item : splitValues(Value))
      Out.Flags.insert(
          Out.Flags.end(),
          {As, As[1] == 'D' ? Item : StringRef(Item).trim('"').str()});
    return true;
  };
  while (!Arguments.empty()) {
    if (Pass({"-I", "--include-path"}, "-I") ||
        Pass({"-isystem", "--system-include"}, "-isystem") ||
        Pass({"-D", "--define-macro"}, "-D") ||
        Pass({"-U", "--undefine-macro"}, "-U") ||
        Pass({"-include", "--pre-include"}, "-include") ||
        take(Arguments,
             {"-Xptxas", "--ptxas-options", "-Xlinker", "--linker-options",
              "-Xcudafe", "-Xnvlink", "-Xfatbin"},
             Value))
      continue;
    if (take(Arguments, {"-Xcompiler", "--compiler-options"}, Value)) {
      for (const std::string &Item : splitValues(Value))
        appendWords(StringRef(Item).trim('"'), Host);
    } else if (take(Arguments, {"-gencode", "--generate-code"}, Value)) {
      Codes.push_back(Value.contains("code=")
                          ? Value.split("code=").second.split(",arch=").first
                          : Value.split('=').second);
    } else if (take(Arguments, {"-code", "--gpu-code"}, Value)) {
      Codes.push_back(Value);
      HasCode = true;
    } else if (take(Arguments, {"-arch", "--gpu-architecture"}, Value)) {
      Virtual = Value;
    } else if (take(Arguments, {"-std", "--std"}, Value)) {
      Out.Flags.push_back("-std=" + Value.str());
    } else if (take(Arguments, {"--x", "-x"}, Value)) {
      Out.IsCuda = Value == "cu";
    } else if (take(Arguments, {"-default-stream", "--default-stream"},
                    Value)) {
      if (Value == "per-thread")
        Out.Flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    } else if (take(Arguments, {"-rdc", "--relocatable-device-code"}, Value)) {
      Relocatable = Value == "true";
    } else {
      // nvcc_wrapper and -forward-unknown-to-host-compiler pass the rest on.
      Host.push_back(Arguments.consume_front());
      Relocatable |= Host.back() == "-dc" || Host.back() == "--device-c";
    }
  }
  translateHostFlags(Host, Out);
  if (Relocatable && Out.IsCuda)
    Out.Flags.insert(Out.Flags.end(), {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (!HasCode && (!Virtual.empty() || Codes.empty()))
    Codes.push_back(!Virtual.empty()  ? Virtual
                    : CudaMajor >= 13 ? "sm_75"
                                      : "sm_52");
  for (StringRef Code : Codes)
    if (Failure F = addTargets(Code, CudaMajor, Out.Targets))
      return F;
  return std::nullopt;
}
