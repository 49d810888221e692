//===- Database.cpp - What a compile database asks for --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Database.h"
#include "../Installation.h"
#include "launchcheck/Formats/Subprocess.h"
#include "launchcheck/Nvcc/Toolkit.h"
#include "launchcheck/Rules/LaunchApi.h"
#include "clang/Basic/OffloadArch.h"
#include "clang/Options/OptionUtils.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <set>
#include <unistd.h>

using namespace llvm;
using namespace clang::tooling;
using namespace launchcheck;
namespace fs = std::filesystem;

std::vector<std::string> Job::clangCommand(ArrayRef<Device> Targets) const {
  std::vector<std::string> Arguments{LAUNCHCHECK_CLANG};
  append_range(Arguments, Translated.Flags);
  for (const Device &D : Targets)
    if (Translated.IsCuda &&
        clang::StringToOffloadArch(D.Name) != clang::OffloadArch::UNKNOWN)
      Arguments.push_back("--offload-arch=" + D.Name);
  Arguments.insert(Arguments.end(), {"-c", File});
  return Arguments;
}

std::string launchcheck::resolvePath(const std::string &Path) {
  std::error_code Ignored;
  return fs::weakly_canonical(fs::absolute(Path, Ignored), Ignored);
}

bool launchcheck::isHeader(const std::string &Path) {
  return isOneOf(fs::path(Path).extension().native(),
                 ".cuh .h .h++ .hh .hpp .hxx .inc .inl .ipp .tcc .tpp");
}

std::string launchcheck::resourceFolder() {
  std::string Own = installed("share/launchcheck/clang");
  return sys::fs::exists(Own) ? Own
                              : clang::GetResourcesPath(LAUNCHCHECK_CLANG);
}

bool launchcheck::mentionsLaunch(const std::string &File) {
  std::string Text;
  return !readFile(File, Text) &&
         llvm::any_of(LaunchApis, [&](const LaunchApi &Api) {
           // A part of the name also matches the wrappers that are named after
           // it.
           return Api.isSite() &&
                  contains(Text, Api.Form == LaunchForm::Node
                                     ? "KernelNode"
                                     : Api.Name.substr(Api.Name.find('L')));
         });
}

static bool compiles(const CompileCommand &Step) {
  return any_of(Step.CommandLine,
                [](StringRef Word) {
                  return is_contained({"-c", "--compile", "-dc", "--device-c",
                                       "-cubin", "-fatbin", "-ptx"},
                                      Word);
                }) &&
         !is_contained({".o", ".a", ".so"},
                       fs::path(Step.Filename).extension());
}

static Failure askNinja(const fs::path &File, std::string &Text) {
  if (findProgram("ninja").empty())
    return concat("reading '", File.native(), "' needs ninja on PATH");
  Text = outputOf(
      {"ninja", "-C", resolvePath(File.parent_path() / "."), "-t", "compdb"},
      environ);
  return Text.empty()
             ? concat("'ninja -t compdb' fails on '", File.native(), "'")
             : Failure();
}

Failure launchcheck::readDatabase(std::string &Path,
                                  std::vector<OtherCommand> &Out) {
  if (!StringRef(Path).ends_with(".json") &&
      fs::path(Path).filename() != "build.ninja") {
    std::string Ninja = fs::path(Path) / "build.ninja";
    Path = fs::path(Path) / "compile_commands.json";
    if (!sys::fs::exists(Path) && sys::fs::exists(Ninja))
      Path = Ninja;
  }
  bool IsNinja = !StringRef(Path).ends_with(".json");
  std::string Text, Error;
  std::vector<CompileCommand> Commands;
  if (Failure F = IsNinja ? askNinja(Path, Text) : readFile(Path, Text))
    return IsNinja ? F
                   : *F + " (CMake writes it with "
                          "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON; 'launchcheck .' "
                          "needs none)";
  if (Failure F = checkNesting(Text))
    Error = *F;
  // Clang's reader takes a file that is cut off for a shorter one.
  else if (Expected<json::Value> Syntax =
               json::parse(json::isUTF8(Text) ? Text : json::fixUTF8(Text));
           !Syntax)
    Error = toString(Syntax.takeError());
  else if (auto Database = JSONCompilationDatabase::loadFromBuffer(
               Text, Error, JSONCommandLineSyntax::Gnu))
    Commands = Database->getAllCompileCommands();
  for (const CompileCommand &Entry : Commands) {
    std::string Directory =
        resolvePath(fs::path(Path).parent_path() / Entry.Directory);
    // bear also records the programs that nvcc runs, on files that are now
    // gone. Ninja also lists its links and other steps.
    if (!contains(Entry.Filename, "tmpxft_") && (!IsNinja || compiles(Entry)))
      Out.push_back({Directory,
                     resolvePath(fs::path(Directory) / Entry.Filename),
                     Entry.Filename, Entry.CommandLine});
  }
  return Error.empty()
             ? Failure()
             : concat("'", Path, "' is not a compile database: ", Error);
}

Failure OtherCommand::makeJob(Job &New) const {
  New = {Directory, File};
  New.Guessed = Guessed;
  return translateCommand(Arguments, Directory, Input, installed(CompatFolder),
                          New.Translated);
}

Failure launchcheck::selectJobs(std::vector<OtherCommand> Commands,
                                const Selection &Wanted, std::vector<Job> &Jobs,
                                std::vector<OtherCommand> &Others,
                                std::vector<Problem> &Problems) {
  const std::string &Path = Wanted.Database;
  const std::set<std::string> Paths(Wanted.Paths.begin(), Wanted.Paths.end());
  std::set<std::string> Unmatched = Paths;
  std::map<std::pair<std::string, std::vector<std::string>>, size_t> Known;
  bool HasExcluded = false;
  std::string ObjectFolder = "CMakeFiles/" + Wanted.Target + ".dir/";
  for (OtherCommand &Own : Commands) {
    std::vector<std::string> Covering;
    for (StringRef Part = Own.File; !Part.empty();
         Part = sys::path::parent_path(Part))
      if (Paths.count(Part.str()) || Paths.count(Part.str() + '/'))
        Covering.insert(Covering.end(), {Part.str(), Part.str() + '/'});
    if ((!Paths.empty() && Covering.empty()) ||
        (!Wanted.Target.empty() &&
         none_of(Own.Arguments, [&](StringRef Argument) {
           return Argument.contains(ObjectFolder);
         }))) {
      Others.push_back(std::move(Own));
      continue;
    }

    Job New;
    Failure F = Own.makeJob(New);
    bool MayLaunch = New.Translated.IsCuda || New.Translated.IsHip ||
                     New.Translated.Compiler == CompilerKind::Nvcc ||
                     (F && is_contained(Own.Arguments, "cuda"));
    // This is the host compiler, as nvcc runs it.
    if (New.Translated.IsCuda &&
        New.Translated.Compiler == CompilerKind::Other &&
        is_contained(Own.Arguments, "-D__CUDACC__"))
      continue;
    if (!MayLaunch && !Paths.count(New.File) && !mentionsLaunch(New.File)) {
      Others.push_back(std::move(Own));
      continue;
    }
    for (const std::string &Prefix : Covering)
      Unmatched.erase(Prefix);
    bool IsExcluded = Wanted.IsExcluded(New.File);
    HasExcluded |= IsExcluded;
    if (F && !IsExcluded)
      Problems.push_back({New.File, "not checked: " + *F});
    if (F || IsExcluded) {
      Others.push_back(std::move(Own));
      continue;
    }
    auto [It, IsNew] =
        Known.try_emplace({New.File, New.Translated.Flags}, Jobs.size());
    Job &Merged = IsNew ? Jobs.emplace_back(New) : Jobs[It->second];
    Merged.OwnCommands.push_back(New.Translated.Own);
    if (Own.IsFromBuild)
      Merged.Objects.push_back(New.Translated.Object);
    if (!IsNew)
      append_range(Merged.Translated.Images, New.Translated.Images);
    Merged.Translated.Targets = devicesFor(Merged.Translated.Images);
  }
  for (const std::string &File : Unmatched)
    Problems.push_back(
        {File, concat("not checked: '", Path, "' has no command for it")});
  if (Jobs.empty() && Problems.empty() && !HasExcluded)
    return concat("'", Path, "' has no CUDA file",
                  Wanted.Target.empty() ? ""
                                        : " of the target " + Wanted.Target);
  return std::nullopt;
}

Failure launchcheck::writeDatabase(const std::string &Folder,
                                   const std::vector<Job> &Jobs) {
  json::Array Entries;
  for (const Job &J : Jobs)
    Entries.push_back(json::Object{
        {"directory", J.Directory},
        {"file", J.File},
        {"arguments", json::Array(J.clangCommand(J.Translated.Targets))}});
  std::error_code Ignored;
  fs::create_directories(Folder, Ignored);
  return replaceFile(fs::path(Folder) / "compile_commands.json",
                     formatv("{0:2}\n", json::Value(std::move(Entries))).str());
}
