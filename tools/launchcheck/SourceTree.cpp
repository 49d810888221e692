//===- SourceTree.cpp - A project with no compile database ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SourceTree.h"
#include "Torch.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace launchcheck;
namespace fs = std::filesystem;

static bool holdsSources(const fs::path &Folder) {
  return !startsWith(Folder.filename().native(), ".") &&
         Folder.filename() != "site-packages" &&
         Folder.filename() != "CMakeFiles" &&
         !sys::fs::exists((Folder / "pyvenv.cfg").native()) &&
         !sys::fs::exists((Folder / "conda-meta").native());
}

Failure launchcheck::listFiles(const fs::path &Folder,
                               std::vector<fs::path> &Out) {
  std::error_code Error, Ignored;
  Failure First;
  for (fs::directory_iterator It(Folder, Error), End; !Error && It != End;
       It.increment(Error))
    if (!It->is_directory(Ignored))
      Out.push_back(*It);
    else if (Failure F = !It->is_symlink(Ignored) && holdsSources(*It)
                             ? listFiles(*It, Out)
                             : Failure();
             !First)
      First = F;
  return Error
             ? concat("cannot read '", Folder.native(), "': ", Error.message())
             : First;
}

fs::path launchcheck::projectRootOf(const fs::path &File,
                                    const fs::path &Named) {
  for (fs::path Folder = File.parent_path(); Folder.has_relative_path();
       Folder = Folder.parent_path())
    for (const char *Sign : {"setup.py", ".git"})
      if (sys::fs::exists((Folder / Sign).native()))
        return Folder;
  fs::path Root = Named == File ? File.parent_path() : Named;
  while (Root.has_relative_path() &&
         sys::fs::exists((Root.parent_path() / "CMakeLists.txt").native()))
    Root = Root.parent_path();
  return Root;
}

const std::vector<fs::path> &SourceTree::files() {
  if (!Files) {
    // A header that cannot be listed is reported as missing.
    (void)listFiles(Root, Files.emplace());
    sort(*Files);
    for (const fs::path &File : *Files)
      ByName[File.filename().native()].push_back(File);
  }
  return *Files;
}

const std::vector<SourceTree::Include> &
SourceTree::includesOf(const fs::path &File) {
  auto [It, IsNew] = Includes.try_emplace(File.native());
  std::string Text;
  if (!IsNew || readFile(File, Text))
    return It->second;
  for (StringRef Line : split(StringRef(Text), '\n')) {
    if (Line.contains("__has_include"))
      It->second.emplace_back();
    if (Line = Line.ltrim(); Line.consume_front("#"))
      if (Line = Line.ltrim(); Line.consume_front("include"))
        if (Line = Line.ltrim();
            Line.starts_with("\"") || Line.starts_with("<"))
          It->second.push_back(
              {Line.slice(1, Line.find_first_of("\">", 1)).str(),
               Line[0] == '"'});
  }
  return It->second;
}

fs::path SourceTree::folderWith(const fs::path &Name, const fs::path &Source) {
  files();
  fs::path Best;
  auto Nearness = [&](const fs::path &Folder) {
    auto [Own, Other] = std::mismatch(Folder.begin(), Folder.end(),
                                      Source.begin(), Source.end());
    return std::pair(std::distance(Folder.begin(), Own),
                     -std::distance(Own, Folder.end()));
  };
  for (StringRef File : ByName[Name.filename().native()])
    if (File.consume_back("/" + Name.lexically_normal().native()) &&
        (Best.empty() || Nearness(File.str()) > Nearness(Best)))
      Best = File.str();
  return Best;
}

/// A project's header with such a name is seldom the one that is meant.
bool launchcheck::isStandardHeader(StringRef Name) {
  return isOneOf(Name, "assert.h complex.h ctype.h errno.h float.h limits.h "
                       "math.h memory.h signal.h stdarg.h stddef.h stdint.h "
                       "stdio.h stdlib.h string.h time.h") ||
         !Name.contains('.');
}

bool launchcheck::mayHideSystemHeader(const fs::path &Folder,
                                      ArrayRef<std::string> System) {
  std::error_code Error, Ignored;
  for (fs::directory_iterator It(Folder, Error), End; !Error && It != End;
       It.increment(Error)) {
    std::string Name = It->path().filename();
    if ((isStandardHeader(Name) && !It->is_directory(Ignored)) ||
        isTorchHeader(Name) || any_of(System, [&](const std::string &Other) {
          return sys::fs::exists(concat(Other, '/', Name));
        }))
      return true;
  }
  return false;
}

SourceTree::Needs SourceTree::needsOf(const fs::path &Source,
                                      ArrayRef<std::string> Given,
                                      ArrayRef<std::string> System) {
  Needs Found;
  auto Search = [](ArrayRef<std::string> Folders, const std::string &Name) {
    for (const std::string &Folder : Folders)
      if (fs::path File = fs::path(Folder) / Name;
          sys::fs::is_regular_file(File.native()))
        return File.lexically_normal();
    return fs::path();
  };
  Found.Files = {Source};
  for (std::vector<fs::path> Work{Source}; !Work.empty();) {
    fs::path File = Work.back();
    Work.pop_back();
    for (const auto &[Name, IsQuoted] : includesOf(File)) {
      Found.AsksForFiles |= Name.empty();
      if (Name.empty())
        continue;
      std::vector<std::string> Own(IsQuoted, File.parent_path());
      append_range(Own, Given);
      append_range(Own, Found.Folders);
      fs::path Header = Search(Own, Name);
      if (Header.empty() && isTorchHeader(Name)) {
        Found.Torch = true;
      } else if (Header.empty() && !isStandardHeader(Name) &&
                 Search(System.drop_back(IsQuoted), Name).empty()) {
        if (fs::path Folder = folderWith(Name, Source); !Folder.empty())
          Header = Search(Found.Folders.emplace_back(Folder), Name);
      }
      if (startsWith(Header.native(), Root.native()) &&
          Found.Files.insert(Header).second)
        Work.push_back(Header);
    }
  }
  return Found;
}
