//===- HostCompiler.cpp - The host compiler's part in a parse -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostCompiler.h"
#include "launchcheck/Nvcc/Toolkit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VersionTuple.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include <filesystem>

using namespace llvm;
using namespace launchcheck;
namespace fs = std::filesystem;

/// Whether it sets a macro or a rule of the language, and Clang spells it
/// alike.
static bool changesParse(StringRef Flag) {
  static const Regex Known(
      "^(-std=.*|-stdlib=.*|--sysroot=.*|--gcc-toolchain=.*|"
      "--gcc-install-dir=.*|-O([0-3sg]|fast)?|-pthread|-nostdinc\\+\\+|"
      "-march=.*|-m(no-)?(avx.*|s?sse.*|fma|f16c|bmi2?|popcnt|lzcnt|aes|pclmul)"
      "|"
      "-f(no-)?(openmp|exceptions|rtti|(un)?signed-char|ms-extensions|char8_t|"
      "short-enums|short-wchar|fast-math|sized-deallocation|aligned-new|"
      "access-control)|-fno-operator-names)$");
  return Known.match(Flag);
}

/// Compilers count differently, so a limit below Clang's own is left out.
static void raiseLimit(StringRef Flag, Command &Out) {
  struct Limit {
    StringLiteral Theirs, Clangs;
    unsigned Default;
  };
  constexpr Limit Limits[] = {
      {"-ftemplate-depth=", "-ftemplate-depth=", 1024},
      {"-ftemplate-depth-", "-ftemplate-depth=", 1024},
      {"-fconstexpr-depth=", "-fconstexpr-depth=", 512},
      {"-fconstexpr-ops-limit=", "-fconstexpr-steps=", 1 << 20},
      {"-fconstexpr-steps=", "-fconstexpr-steps=", 1 << 20}};
  for (const Limit &L : Limits)
    if (uint64_t Value = 0; Flag.consume_front(L.Theirs) &&
                            to_integer(Flag, Value, 10) && Value > L.Default)
      Out.Flags.push_back(L.Clangs.str() +
                          utostr(std::min<uint64_t>(Value, INT32_MAX)));
}

void launchcheck::translateHostFlags(ArrayRef<std::string> Arguments,
                                     Command &Out) {
  constexpr StringLiteral WithValue[] = {
      "-I",         "-D",       "-U",       "-isystem",  "-iquote",
      "-idirafter", "-include", "-imacros", "-isysroot", "--sysroot"};
  while (!Arguments.empty()) {
    StringRef Flag = Arguments.consume_front();
    if (is_contained(WithValue, Flag) && !Arguments.empty()) {
      Out.Flags.insert(Out.Flags.end(),
                       {Flag.str(), Arguments.consume_front()});
    } else if (changesParse(Flag) || any_of(WithValue, [&](StringRef Name) {
                 return Flag.starts_with(Name);
               })) {
      Out.Flags.push_back(Flag.str());
    } else if (Flag.consume_front("-Wp,")) {
      auto Parts = split(Flag, ',');
      translateHostFlags(std::vector<std::string>(Parts.begin(), Parts.end()),
                         Out);
    } else {
      raiseLimit(Flag, Out);
    }
  }
}

/// \p Folder is such as /usr/lib/gcc/x86_64-linux-gnu/12, within \p Prefix.
static bool hasCxxHeaders(const fs::path &Prefix, const fs::path &Folder) {
  std::error_code Ignored;
  fs::path Headers = "include/c++" / Folder.filename();
  return fs::exists(Prefix / Headers, Ignored) ||
         fs::exists(Prefix / Folder.parent_path().filename() / Headers,
                    Ignored) ||
         fs::exists(Folder / "include/c++", Ignored);
}

/// The newest installation that suits \p Target and \p Version, each of which
/// may be empty.
static fs::path findInstallation(const fs::path &Prefix, StringRef Target,
                                 StringRef Version) {
  Triple::ArchType Wanted =
      Triple(Target.empty() ? sys::getProcessTriple() : Target.str()).getArch();
  std::error_code Ignored;
  fs::path Best;
  VersionTuple Newest;
  for (const char *Library : {"lib/gcc", "lib64/gcc", "lib/gcc-cross"})
    for (const fs::path &ForTarget :
         fs::directory_iterator(Prefix / Library, Ignored))
      for (const fs::path &Folder :
           fs::directory_iterator(ForTarget, Ignored)) {
        std::string Name = Folder.filename();
        if (VersionTuple Number;
            Triple(ForTarget.filename().string()).getArch() == Wanted &&
            !Number.tryParse(Name) && Number > Newest &&
            (Version.empty() || utostr(Number.getMajor()) == Version) &&
            hasCxxHeaders(Prefix, Folder)) {
          Newest = Number;
          Best = Folder;
        }
      }
  return Best;
}

void launchcheck::adoptHostCompiler(StringRef Compiler,
                                    const std::string &Directory,
                                    Command &Out) {
  if (any_of(Out.Flags, [](StringRef Flag) {
        return Flag.starts_with("--gcc-") || Flag.starts_with("--sysroot");
      }))
    return;
  std::error_code Ignored;
  fs::path Program = Compiler.contains('/')
                         ? fs::path(Directory) / Compiler.str()
                         : fs::path(findProgram(Compiler.str()));
  if (fs::is_directory(Program, Ignored))
    Program /= "gcc";
  Program = fs::canonical(Program, Ignored);
  static const Regex Gcc(
      "^(([^-]+-.*)-)?(gcc|[gc]\\+\\+|cc)(-([0-9]+)[0-9.]*)?$");
  std::string Name = Program.filename();
  SmallVector<StringRef, 6> Parts;
  if (!Gcc.match(Name, &Parts))
    return;
  fs::path Folder = findInstallation(Program.parent_path().parent_path(),
                                     /*Target=*/Parts[2], /*Version=*/Parts[5]);
  if (Folder.empty())
    return;
  Out.Flags.push_back("--gcc-install-dir=" + Folder.string());
  // conda's GCC has a C library of its own.
  if (fs::path Root = Program.parent_path().parent_path() /
                      Folder.parent_path().filename() / "sysroot";
      fs::exists(Root, Ignored))
    Out.Flags.push_back("--sysroot=" + Root.string());
  if (std::string Target = Folder.parent_path().filename();
      Triple(Target).getArch() != Triple(sys::getProcessTriple()).getArch())
    Out.Flags.push_back("--target=" + Target);
}
