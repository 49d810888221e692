//===- Database.cpp - What a compile database asks for --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Database.h"
#include "../Installation.h"
#include "launchcheck/Rules/LaunchApi.h"
#include "clang/Basic/OffloadArch.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;
using namespace clang::tooling;
using namespace launchcheck;
namespace fs = std::filesystem;

std::vector<std::string> Job::clangCommand() const {
  std::vector<std::string> Arguments{LAUNCHCHECK_CLANG};
  append_range(Arguments, Translated.Flags);
  for (const Device &D : Translated.Targets)
    if (Translated.IsCuda &&
        clang::StringToOffloadArch(D.Name) != clang::OffloadArch::UNKNOWN)
      Arguments.push_back("--offload-arch=" + D.Name);
  Arguments.insert(Arguments.end(), {"-c", File});
  return Arguments;
}

static std::string resolved(const fs::path &Path) {
  std::error_code Ignored;
  return fs::weakly_canonical(fs::absolute(Path, Ignored), Ignored);
}

static bool mentionsLaunch(const std::string &File) {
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

static Failure readCommands(const std::string &Path,
                            std::vector<CompileCommand> &Commands) {
  std::string Text, Error;
  if (Failure F = readFile(Path, Text))
    return *F + " (CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)";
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
  return Error.empty()
             ? Failure()
             : concat("'", Path, "' is not a compile database: ", Error);
}

Failure launchcheck::loadJobs(std::string Path, const Selection &Wanted,
                              std::vector<Job> &Jobs,
                              std::vector<Problem> &Problems) {
  if (!StringRef(Path).ends_with(".json"))
    Path = fs::path(Path) / "compile_commands.json";
  std::vector<CompileCommand> Commands;
  if (Failure F = readCommands(Path, Commands))
    return F;
  std::vector<std::string> Paths(Wanted.Paths.size());
  transform(Wanted.Paths, Paths.begin(), resolved);
  std::set<std::string> Unmatched(Paths.begin(), Paths.end());
  std::map<std::pair<std::string, std::vector<std::string>>, size_t> Known;
  std::string ObjectFolder = "CMakeFiles/" + Wanted.Target + ".dir/";
  for (const CompileCommand &Entry : Commands) {
    Job New{resolved(fs::path(Path).parent_path() / Entry.Directory)};
    New.File = resolved(fs::path(New.Directory) / Entry.Filename);
    auto Covers = [&](const std::string &Prefix) {
      return New.File == Prefix ||
             startsWith(New.File, (fs::path(Prefix) / "").string());
    };
    if ((!Paths.empty() && none_of(Paths, Covers)) ||
        (!Wanted.Target.empty() &&
         none_of(Entry.CommandLine, [&](StringRef Argument) {
           return Argument.contains(ObjectFolder);
         })))
      continue;
    Failure F =
        translateCommand(Entry.CommandLine, New.Directory, Entry.Filename,
                         installed("share/launchcheck/compat"), New.Translated);
    bool MayLaunch = New.Translated.IsCuda ||
                     New.Translated.Compiler == CompilerKind::Nvcc ||
                     (F && is_contained(Entry.CommandLine, "cuda"));
    // bear also records the programs that nvcc runs, on files that are now
    // gone.
    if (contains(New.File, "/tmpxft_") ||
        (New.Translated.IsCuda &&
         New.Translated.Compiler == CompilerKind::Other &&
         is_contained(Entry.CommandLine, "-D__CUDACC__")) ||
        (!MayLaunch && !is_contained(Paths, New.File) &&
         !mentionsLaunch(New.File)))
      continue;
    for (const std::string &Prefix : make_filter_range(Paths, Covers))
      Unmatched.erase(Prefix);
    if (F) {
      Problems.push_back({New.File, "not checked: " + *F});
      continue;
    }
    auto [It, IsNew] =
        Known.try_emplace({New.File, New.Translated.Flags}, Jobs.size());
    Job &Merged = IsNew ? Jobs.emplace_back(New) : Jobs[It->second];
    Merged.OwnCommands.push_back(New.Translated.Own);
    for (const Device &D : New.Translated.Targets)
      parseArchitectures(D.Name, Merged.Translated.Targets);
  }
  for (const std::string &File : Unmatched)
    Problems.push_back(
        {File, concat("not checked: '", Path, "' has no command for it")});
  if (Jobs.empty() && Problems.empty())
    return concat("'", Path, "' has no CUDA file",
                  Wanted.Target.empty() ? ""
                                        : " of the target " + Wanted.Target);
  return std::nullopt;
}

Failure launchcheck::writeDatabase(const std::string &Folder,
                                   const std::vector<Job> &Jobs) {
  json::Array Entries;
  for (const Job &J : Jobs)
    Entries.push_back(
        json::Object{{"directory", J.Directory},
                     {"file", J.File},
                     {"arguments", json::Array(J.clangCommand())}});
  std::error_code Ignored;
  fs::create_directories(Folder, Ignored);
  return replaceFile(fs::path(Folder) / "compile_commands.json",
                     formatv("{0:2}\n", json::Value(std::move(Entries))).str());
}
