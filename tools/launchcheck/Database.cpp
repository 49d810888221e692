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

Failure OtherCommand::makeJob(Job &New) const {
  New = {Directory, File};
  return translateCommand(Arguments, Directory, Input, installed(CompatFolder),
                          New.Translated);
}

Failure launchcheck::loadJobs(std::string Path, const Selection &Wanted,
                              std::vector<Job> &Jobs,
                              std::vector<OtherCommand> &Others,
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
  bool HasExcluded = false;
  std::string ObjectFolder = "CMakeFiles/" + Wanted.Target + ".dir/";
  for (const CompileCommand &Entry : Commands) {
    Job New{resolved(fs::path(Path).parent_path() / Entry.Directory)};
    New.File = resolved(fs::path(New.Directory) / Entry.Filename);
    // bear also records the programs that nvcc runs, on files that are now
    // gone.
    if (contains(New.File, "/tmpxft_"))
      continue;
    OtherCommand Own{New.Directory, New.File, Entry.Filename,
                     Entry.CommandLine};
    auto Covers = [&](const std::string &Prefix) {
      return New.File == Prefix ||
             startsWith(New.File, (fs::path(Prefix) / "").string());
    };
    if ((!Paths.empty() && none_of(Paths, Covers)) ||
        (!Wanted.Target.empty() &&
         none_of(Entry.CommandLine, [&](StringRef Argument) {
           return Argument.contains(ObjectFolder);
         }))) {
      Others.push_back(std::move(Own));
      continue;
    }

    Failure F = Own.makeJob(New);
    bool MayLaunch = New.Translated.IsCuda ||
                     New.Translated.Compiler == CompilerKind::Nvcc ||
                     (F && is_contained(Entry.CommandLine, "cuda"));
    // This is the host compiler, as nvcc runs it.
    if (New.Translated.IsCuda &&
        New.Translated.Compiler == CompilerKind::Other &&
        is_contained(Entry.CommandLine, "-D__CUDACC__"))
      continue;
    if (!MayLaunch && !is_contained(Paths, New.File) &&
        !mentionsLaunch(New.File)) {
      Others.push_back(std::move(Own));
      continue;
    }
    for (const std::string &Prefix : make_filter_range(Paths, Covers))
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

static Failure listSources(const std::string &Path,
                           std::set<std::string> &Files) {
  std::error_code Error;
  if (!fs::is_directory(Path, Error)) {
    Files.insert(resolved(Path));
    return Error ? concat("cannot read '", Path, "': ", Error.message())
                 : Failure();
  }
  bool IsEmpty = true;
  for (fs::recursive_directory_iterator It(Path, Error), End;
       !Error && It != End; It.increment(Error))
    if (It->path().extension() == ".cu") {
      Files.insert(resolved(*It));
      IsEmpty = false;
    }
  return Error     ? concat("cannot read '", Path, "': ", Error.message())
         : IsEmpty ? concat("'", Path, "' has no .cu file")
                   : Failure();
}

/// The command for \p Flags, less the file.
static std::vector<std::string> completeCommand(ArrayRef<std::string> Flags,
                                                ArrayRef<Device> Targets) {
  auto Has = [&](std::initializer_list<StringRef> Prefixes) {
    return any_of(Flags, [&](StringRef Flag) {
      return any_of(Prefixes, [&](StringRef P) { return Flag.starts_with(P); });
    });
  };
  std::vector<std::string> Words = Flags;
  if (!Flags.empty() && !StringRef("-@").contains(Flags[0][0]))
    return Words;
  if (Has({"--offload-arch", "--cuda-gpu-arch", "--cuda-path"})) {
    Words.insert(Words.begin(), LAUNCHCHECK_CLANG);
    return Words;
  }
  // nvcc's default target is not the user's choice, so no finding may rest on
  // it. A later -arch replaces this one.
  Words.insert(Words.begin(), {"nvcc", "-arch=native"});
  if (!Has({"-arch", "--gpu-", "-gencode", "--generate-code"}))
    for (const Device &D : Targets)
      Words.push_back(
          concat("-gencode=arch=compute_", D.Capability, ",code=", D.Name));
  return Words;
}

Failure launchcheck::makeJobs(const Selection &Wanted,
                              ArrayRef<std::string> Flags,
                              ArrayRef<Device> Targets, std::vector<Job> &Jobs,
                              std::vector<Problem> &Problems) {
  std::set<std::string> Files;
  for (const std::string &Path : Wanted.Paths)
    if (Failure F = listSources(Path, Files))
      return F;
  for (const std::string &File :
       make_filter_range(Files, std::not_fn(Wanted.IsExcluded))) {
    std::vector<std::string> Words = completeCommand(Flags, Targets);
    if (fs::path(File).extension() == ".cuh")
      Words.insert(Words.end(),
                   {"-x", contains(Words[0], "clang") ? "cuda" : "cu"});
    Words.insert(Words.end(), {"-c", File});
    Job New{resolved("."), File};
    if (Failure F = translateCommand(Words, New.Directory, File,
                                     installed(CompatFolder), New.Translated)) {
      Problems.push_back({File, "not checked: " + *F});
      continue;
    }
    New.OwnCommands = {New.Translated.Own};
    Jobs.push_back(std::move(New));
  }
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
