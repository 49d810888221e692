//===- EditedFiles.cpp - Files with fixes not yet written -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "EditedFiles.h"
#include "Patch.h"
#include "launchcheck/Rules/Text.h"
#include "clang/Format/Format.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace clang;
using namespace llvm;
using namespace launchcheck;

bool launchcheck::addEdits(FileEdits &To, const FileEdits &More) {
  FileEdits Both;
  for (const auto &[Name, Edits] : More) {
    auto It = To.find(Name);
    tooling::Replacements &All = Both[Name];
    if (It != To.end())
      All = It->second;
    for (const tooling::Replacement &Each : Edits)
      if (!is_contained(All, Each) && errorToBool(All.add(Each)))
        return false;
  }
  for (auto &[Name, Edits] : Both)
    To[Name] = std::move(Edits);
  return true;
}

/// Offsets count a byte order mark, which readFile would drop.
static std::string readBytes(const std::string &Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false,
                                      /*IsVolatile=*/true);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

const std::string &EditedFiles::nameOf(const std::string &Path) {
  auto [It, IsNew] = Names.try_emplace(Path, Path);
  sys::fs::UniqueID Id{};
  if (IsNew && !sys::fs::getUniqueID(Path, Id))
    It->second = FirstNames.try_emplace(Id, Path).first->second;
  if (IsNew && It->second == Path) {
    std::string Text = readBytes(Path);
    Files[Path] = {Id, Text, Text, {}};
  }
  return It->second;
}

StringRef EditedFiles::textOf(const std::string &Path) {
  return Files[nameOf(Path)].Text;
}

FileEdits EditedFiles::format(ArrayRef<Edit> Edits,
                              std::vector<Problem> &Notices) {
  FileEdits All;
  for (const Edit &E : Edits) {
    const std::string &Name = nameOf(E.File);
    cantFail(All[Name].add({Name, E.Offset, E.Length, E.Text}));
  }
  for (auto &[Name, Own] : All) {
    StringRef Text = Files[Name].Text;
    Expected<format::FormatStyle> Style = format::getStyle(
        "file", Name, "none", Text, nullptr,
        /*AllowUnknownOptions=*/true, [](const SMDiagnostic &, void *) {});
    if (!Style) {
      Notices.push_back({Name, "its fixes are not formatted: " +
                                   toString(Style.takeError())});
    } else if (!Style->DisableFormat) {
      Style->SortIncludes.Enabled = false;
      // Otherwise it pulls the chevrons apart.
      Style->Standard = format::FormatStyle::LS_Latest;
      Style->SpacesInAngles = format::FormatStyle::SIAS_Leave;
      tooling::Replacements Formatted =
          cantFail(format::formatReplacements(Text, Own, *Style));
      // It still does with a shift between them, and nvcc rejects that.
      auto Chevrons = [&](const tooling::Replacements &With) {
        std::string Result = cantFail(applyAllReplacements(Text, With));
        return StringRef(Result).count("<<<");
      };
      if (Chevrons(Formatted) >= Chevrons(Own))
        Own = std::move(Formatted);
    }
  }
  return All;
}

Drafts EditedFiles::draftsWith(const FileEdits &More) const {
  Drafts All;
  for (const auto &[Name, Own] : Files)
    if (auto It = More.find(Name); It != More.end())
      All[Own.Id] = cantFail(applyAllReplacements(Own.Text, It->second));
    else if (!Own.Made.empty())
      All[Own.Id] = Own.Text;
  return All;
}

void EditedFiles::apply(const FileEdits &More) {
  for (const auto &[Name, Edits] : More) {
    File &Own = Files[Name];
    Own.Text = cantFail(applyAllReplacements(Own.Text, Edits));
    Own.Made = Own.Made.merge(Edits);
  }
}

void EditedFiles::undo(const std::string &Name) {
  File &Own = Files[Name];
  Own.Text = Own.Original;
  Own.Made.clear();
}

Failure EditedFiles::findObstacle(const std::string &Name) const {
  std::string Short = sys::path::filename(Name).str();
  if (readBytes(Name) != Files.at(Name).Original)
    return concat("'", Short, "' has changed since it was parsed");
  ErrorOr<sys::fs::perms> Allowed = sys::fs::getPermissions(Name);
  if (!sys::fs::can_write(Name) || !(Allowed && *Allowed & sys::fs::all_write))
    return concat("'", Short, "' is read-only");
  return std::nullopt;
}

Failure EditedFiles::write() const {
  for (auto It = Files.begin(); It != Files.end(); ++It) {
    Failure Cause = It->second.Made.empty()
                        ? Failure()
                        : replaceFile(It->first, It->second.Text);
    if (!Cause)
      continue;
    for (const auto &[Name, Own] : make_range(Files.begin(), It))
      if (Failure F =
              Own.Made.empty() ? Failure() : replaceFile(Name, Own.Original))
        *Cause += "; to undo a fix, " + *F;
    return Cause;
  }
  return std::nullopt;
}

std::string EditedFiles::patch() const {
  std::string Text;
  std::error_code Ignored;
  for (const auto &[Name, Own] : Files)
    if (!Own.Made.empty())
      Text += writePatch(std::filesystem::proximate(Name, Ignored).native(),
                         Own.Original, Own.Made);
  return Text;
}
