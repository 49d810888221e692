//===- Guess.cpp - Commands for files that have none ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Guess.h"
#include "SourceTree.h"
#include "Torch.h"
#include "launchcheck/Nvcc/Toolkit.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;
using namespace launchcheck;
namespace fs = std::filesystem;

void launchcheck::note(const std::string &Text) {
  errs() << "launchcheck: note: " << printable(Text) << '\n';
}

static bool hasFlag(ArrayRef<std::string> Flags,
                    std::initializer_list<StringRef> Prefixes) {
  return any_of(Flags, [&](StringRef Flag) {
    return any_of(Prefixes, [&](StringRef P) { return Flag.starts_with(P); });
  });
}

static bool namesTarget(ArrayRef<std::string> Flags) {
  return hasFlag(Flags, {"-arch", "--gpu-", "-gencode", "--generate-code"});
}

static bool namesCompiler(ArrayRef<std::string> Flags) {
  return !Flags.empty() && !StringRef("-@").contains(Flags[0][0]);
}

/// The command for \p Flags, less the file.
static std::vector<std::string> completeCommand(ArrayRef<std::string> Flags,
                                                ArrayRef<Device> Targets) {
  std::vector<std::string> Words = Flags;
  if (namesCompiler(Flags))
    return Words;
  if (hasFlag(Flags, {"--offload-arch", "--cuda-gpu-arch", "--cuda-path"})) {
    Words.insert(Words.begin(), LAUNCHCHECK_CLANG);
    return Words;
  }
  // nvcc's default target is not the user's choice, so no finding may rest on
  // it. A later -arch replaces this one.
  const char *Home = std::getenv("CUDA_HOME");
  Words.insert(
      Words.begin(),
      {Home && *Home ? concat(Home, "/bin/nvcc") : "nvcc", "-arch=native"});
  if (!namesTarget(Flags))
    for (const Device &D : Targets)
      Words.push_back(
          concat("-gencode=arch=compute_", D.Capability, ",code=", D.Name));
  return Words;
}

static std::vector<std::string> includeFolders(ArrayRef<std::string> Flags) {
  std::vector<std::string> Folders;
  for (size_t I = 0; I < Flags.size(); ++I)
    if (StringRef Flag = Flags[I];
        Flag.consume_front("-I") || Flag.consume_front("-isystem"))
      Folders.push_back(resolvePath(Flag.empty() && I + 1 < Flags.size()
                                        ? Flags[++I]
                                        : Flag.ltrim('=').str()));
  return Folders;
}

namespace {
class Guesser {
public:
  Guesser(ArrayRef<std::string> Flags, ArrayRef<Device> Targets)
      : Flags(Flags), Targets(Targets) {}

  /// \p Named is the path that led to the file.
  SourceTree &treeOf(const fs::path &File, const fs::path &Named) {
    fs::path Root = projectRootOf(File, Named);
    return Trees.try_emplace(Root, Root).first->second;
  }

  /// Files with the same flags share a parse, so each later command gets the
  /// folders of this file too, unless it would then read other headers.
  void offerFoldersOf(const fs::path &File, const fs::path &Named) {
    if (namesCompiler(Flags))
      return;
    SourceTree &Tree = treeOf(File, Named);
    std::vector<std::string> Searched = includeFolders(Flags);
    append_range(Searched, systemFolders());
    for (const std::string &Folder :
         Tree.needsOf(File, includeFolders(Flags), systemFolders()).Folders)
      if (!is_contained(Offered[&Tree], Folder) &&
          !mayHideSystemHeader(Folder, Searched))
        Offered[&Tree].push_back(Folder);
  }

  OtherCommand commandFor(const fs::path &File, const fs::path &Named) {
    std::string Here = resolvePath(".");
    std::vector<std::string> Words = completeCommand(Flags, Targets), Guessed;
    bool IsClang = contains(Words[0], "clang");
    // A whole command needs no guess.
    if (!namesCompiler(Flags))
      Guessed = guessFlags(File, Named, IsClang);
    // The user's macros come later, and so win. So do the user's folders, by
    // coming earlier.
    auto Folders = find_if(Guessed, [](StringRef F) {
      return F.starts_with("-I") || F.starts_with("-i");
    });
    Words.insert(Words.begin() + 1, Guessed.begin(), Folders);
    Words.insert(Words.end(), Folders, Guessed.end());
    if (isHeader(File))
      Words.insert(Words.end(), {"-x", IsClang ? "cuda" : "cu"});
    Words.insert(Words.end(), {"-c", File});
    return {Here, File, File, Words, /*IsFromBuild=*/false, Guessed};
  }

private:
  ArrayRef<std::string> systemFolders() {
    if (System.empty()) {
      System = Toolkit::find(completeCommand(Flags, {})[0]).includeFolders();
      System.emplace_back("/usr/include");
    }
    return System;
  }

  SourceTree::Needs needsOf(const fs::path &File, SourceTree &Tree) {
    std::vector<std::string> Given = includeFolders(Flags);
    SourceTree::Needs Own = Tree.needsOf(File, Given, systemFolders());
    append_range(Given, Offered[&Tree]);
    SourceTree::Needs Common = Tree.needsOf(File, Given, systemFolders());
    Common.Folders.insert(Common.Folders.begin(), Offered[&Tree].begin(),
                          Offered[&Tree].end());
    return Common.Files == Own.Files && !Own.AsksForFiles ? Common : Own;
  }

  void noteOtherMacros(std::vector<std::string> Macros) const {
    erase_if(Macros, [&](StringRef Macro) {
      return hasFlag(Flags, {Macro.split('=').first});
    });
    if (!Macros.empty())
      note("setup.py also has " + join(Macros, " ") +
           "; give those that your build uses after '--'");
  }

  std::vector<std::string> guessFlags(const fs::path &File,
                                      const fs::path &Named, bool IsClang) {
    auto [Folders, NeedsTorch, Asks, Read] = needsOf(File, treeOf(File, Named));
    std::vector<std::string> Guessed, TorchFolders;
    if (NeedsTorch && !IsClang) {
      if (!Torch)
        Torch = torchFlags();
      auto First = find(*Torch, "-isystem");
      Guessed.assign(Torch->begin(), First);
      TorchFolders.assign(First, Torch->end());
    }
    std::string Script = projectRootOf(File, Named) / "setup.py";
    if (!IsClang && (NeedsTorch || sys::fs::exists(Script))) {
      auto [It, IsNew] = Scripts.try_emplace(Script);
      if (IsNew) {
        It->second = readSetupScript(Script);
        noteOtherMacros(It->second.OtherMacros);
      }
      append_range(Guessed, It->second.Macros);
      if (Targets.empty() && !namesTarget(Flags))
        append_range(Guessed, It->second.Targets);
    }
    for (const std::string &Folder : Folders)
      Guessed.push_back("-I" + Folder);
    append_range(Guessed, TorchFolders);
    return Guessed;
  }

  ArrayRef<std::string> Flags;
  ArrayRef<Device> Targets;
  std::vector<std::string> System;
  std::optional<std::vector<std::string>> Torch;
  std::map<fs::path, SourceTree> Trees;
  std::map<const SourceTree *, std::vector<std::string>> Offered;
  std::map<std::string, SetupFlags> Scripts;
};
} // namespace

static Failure listSources(const std::string &Path, Guesser &Guess,
                           std::vector<fs::path> &Out) {
  std::error_code Error;
  fs::path Whole = resolvePath(Path);
  bool IsFolder = fs::is_directory(Path, Error);
  if (Error)
    return concat("cannot read '", Path, "': ", Error.message());
  if (!IsFolder && !isHeader(Path)) {
    Out.push_back(Whole);
    return std::nullopt;
  }
  std::vector<fs::path> All;
  if (!IsFolder)
    All = Guess.treeOf(Whole, Whole).files();
  else if (Failure F = listFiles(Path, All))
    return F;
  for (const fs::path &File : All)
    if (File.extension() == ".cu")
      Out.emplace_back(resolvePath(File));
  if (IsFolder && !Out.empty() && any_of(All, [](const fs::path &File) {
        return isOneOf(File.extension().native(), ".cc .cpp .cxx");
      }))
    note(concat("the C++ files in '", Path,
                "' are not read; name them too, or use -p, "
                "to check the values that they pass to launches"));
  if (!IsFolder || !Out.empty())
    return std::nullopt;
  return concat(
      "'", Path, "' has no .cu file",
      any_of(All,
             [](const fs::path &File) { return File.extension() == ".hip"; })
          ? ", and HIP is not supported"
          : "");
}

Failure launchcheck::guessCommands(std::vector<std::string> &Paths,
                                   ArrayRef<std::string> Flags,
                                   ArrayRef<Device> Targets,
                                   std::vector<OtherCommand> &Out) {
  Guesser Guess(Flags, Targets);
  std::map<fs::path, fs::path> NamedBy;
  std::vector<std::string> Wanted;
  for (const std::string &Path : Paths) {
    std::vector<fs::path> Files;
    if (Failure F = listSources(Path, Guess, Files))
      return F;
    fs::path Named = resolvePath(Path);
    for (const fs::path &File : Files)
      if (isHeader(Path))
        NamedBy.emplace(File, Named.parent_path());
      else
        Wanted.push_back(NamedBy.emplace(File, Named).first->first);
    if (isHeader(Path))
      Wanted.push_back(Named);
  }
  for (const auto &[File, Named] : NamedBy)
    Guess.offerFoldersOf(File, Named);
  for (const auto &[File, Named] : NamedBy)
    Out.push_back(Guess.commandFor(File, Named));
  Paths = std::move(Wanted);
  return std::nullopt;
}

OtherCommand launchcheck::guessCommand(const std::string &Header,
                                       ArrayRef<std::string> Flags,
                                       ArrayRef<Device> Targets) {
  return Guesser(Flags, Targets).commandFor(Header, Header);
}
