//===- SettingsFile.cpp - Finding and reading .launchcheck ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SettingsFile.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"
#include <filesystem>

using namespace llvm;
using namespace launchcheck;
namespace fs = std::filesystem;

namespace {
class Reader {
public:
  Reader(const std::string &Path, Settings &Out) : Path(Path), Out(Out) {
    shortenPath(Shown);
    Sources.setDiagHandler(
        [](const SMDiagnostic &D, void *Own) {
          static_cast<Reader *>(Own)->fail(D.getLineNo(), D.getMessage().str());
        },
        this);
  }

  Failure read() {
    std::string Text;
    if (Failure F = readFile(Path, Text))
      return F;
    yaml::Stream Documents(Text, Sources);
    for (auto It = Documents.begin(); It != Documents.end(); ++It) {
      forEachEntry(It->getRoot(), "the file",
                   [&](const std::string &Key, yaml::Node &At,
                       yaml::Node *Value) { readEntry(Key, At, Value); });
      if (Error)
        break;
    }
    return Error;
  }

  std::vector<Assignment> Given;

private:
  using EntryReader = function_ref<void(const std::string &Key, yaml::Node &At,
                                        yaml::Node *Value)>;

  unsigned lineOf(const yaml::Node &N) const {
    return Sources.FindLineNumber(N.getSourceRange().Start);
  }

  void fail(unsigned Line, const std::string &Cause) {
    if (!Error)
      Error = concat(Shown, ':', Line, ": ", Cause);
  }

  static std::optional<std::string> textOf(yaml::Node *N) {
    SmallString<64> Storage;
    auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(N);
    return Scalar ? std::optional(Scalar->getValue(Storage).str())
                  : std::nullopt;
  }

  void forEachEntry(yaml::Node *N, const char *What, EntryReader Read) {
    if (!N || isa<yaml::NullNode>(N))
      return;
    auto *Entries = dyn_cast<yaml::MappingNode>(N);
    if (!Entries)
      return fail(lineOf(*N),
                  concat(What, " must have lines of the form 'name: value'"));
    StringSet<> Seen;
    for (yaml::KeyValueNode &Entry : *Entries) {
      std::optional<std::string> Key = textOf(Entry.getKey());
      if (!Key)
        fail(lineOf(Entry), "a name must be plain text");
      else if (!Seen.insert(*Key).second)
        fail(lineOf(*Entry.getKey()), concat("'", *Key, "' is given twice"));
      else
        Read(*Key, *Entry.getKey(), Entry.getValue());
      // To go on would mean to skip the rest, however deeply that is nested.
      if (Error)
        return;
    }
  }

  /// One value, or a sequence of them, each with its line.
  std::vector<std::pair<std::string, unsigned>>
  itemsOf(const std::string &Key, yaml::Node &At, yaml::Node *Value) {
    std::vector<std::pair<std::string, unsigned>> Items;
    auto Add = [&](yaml::Node *Item) {
      if (std::optional<std::string> Text = textOf(Item))
        Items.emplace_back(*Text, lineOf(*Item));
      else
        fail(lineOf(At),
             concat("'", Key, "' needs a value, or a list of plain values"));
      return !Error;
    };
    auto *Sequence = dyn_cast_or_null<yaml::SequenceNode>(Value);
    if (!Sequence)
      Add(Value);
    else
      for (yaml::Node &Item : *Sequence)
        if (!Add(&Item))
          break;
    return Items;
  }

  void readRange(const std::string &Name, yaml::Node &At, yaml::Node *Value) {
    std::string Text = textOf(Value).value_or("");
    auto [Low, High] = StringRef(Text).split("..");
    InputRange Range{Name, 0, 0};
    if (Low.trim().getAsInteger(10, Range.Least) ||
        (contains(Text, "..") ? High : Low).trim().getAsInteger(10, Range.Most))
      fail(
          lineOf(At),
          concat("'", Name,
                 "' needs a range of whole numbers from 0 on, such as 1..256"));
    else if (Range.Least > Range.Most)
      fail(lineOf(At), concat("the range of '", Name, "' is empty"));
    Out.Analysis.Inputs.push_back(Range);
  }

  void readExcluded(yaml::Node &At, yaml::Node *Value) {
    for (const auto &[Text, Line] : itemsOf("exclude", At, Value)) {
      auto Pattern = std::make_shared<std::string>(
          StringRef(fs::path(Text).lexically_normal().string()).rtrim('/'));
      if (Expected<GlobPattern> Glob = GlobPattern::create(*Pattern))
        Out.Excluded.push_back({Folder / "", Pattern, std::move(*Glob)});
      else
        fail(Line, concat("'", Text, "': ", toString(Glob.takeError())));
    }
  }

  void readOption(const Option &Of, yaml::Node &At, yaml::Node *Value) {
    auto Items = itemsOf(Of.Name.str(), At, Value);
    if (!Of.IsRepeatable && Of.Form == Option::CommaList)
      Items = {{join(make_first_range(Items), ","), lineOf(At)}};
    if (!Of.IsRepeatable && Items.size() != 1)
      return fail(lineOf(At), concat("'", Of.Name.str(), "' takes one value"));
    for (auto &[Text, Line] : Items) {
      if (Of.Form == Option::Path || (Of.Form == Option::PathOrSwitch &&
                                      Text != "true" && Text != "false"))
        Text = Folder / Text;
      Given.push_back({&Of, Text, concat(Shown, ':', Line)});
    }
  }

  void readEntry(const std::string &Key, yaml::Node &At, yaml::Node *Value) {
    if (Key == "inputs")
      return forEachEntry(
          Value, "'inputs'",
          [&](const std::string &Name, yaml::Node &Own, yaml::Node *Range) {
            readRange(Name, Own, Range);
          });
    if (Key == "exclude")
      return readExcluded(At, Value);
    std::string Names = "inputs, exclude";
    for (const Option &Each : allOptions()) {
      if (Each.Name == Key)
        return readOption(Each, At, Value);
      Names += ", " + Each.Name.str();
    }
    fail(lineOf(At),
         concat("unknown setting '", Key, "'; the settings are ", Names));
  }

  const std::string &Path;
  std::string Shown = Path;
  fs::path Folder = fs::path(Path).parent_path();
  Settings &Out;
  SourceMgr Sources;
  Failure Error;
};
} // namespace

/// The nearest settings file at or above \p Place, or empty.
static std::string findFile(const std::string &Place) {
  std::error_code Ignored;
  for (fs::path Folder =
           fs::weakly_canonical(fs::absolute(Place, Ignored), Ignored);
       ; Folder = Folder.parent_path()) {
    if (fs::exists(Folder / ".launchcheck", Ignored))
      return Folder / ".launchcheck";
    if (!Folder.has_relative_path())
      return "";
  }
}

const Settings &SettingsTree::load(const std::string &File) {
  auto [It, IsNew] = Known.try_emplace(File);
  if (!IsNew)
    return It->second;
  if (!File.empty()) {
    Reader Own(File, It->second);
    require(Own.read());
    erase_if(Own.Given, [&](const Assignment &Each) {
      bool IsIgnored = Known.size() > 1 && !Each.Of->IsPerFile;
      if (IsIgnored)
        Ignored.push_back({File, concat("'", Each.Of->Name.str(),
                                        "' has no effect, since the run did "
                                        "not start from this file")});
      return IsIgnored;
    });
    require(applySettings(Own.Given, It->second));
  }
  require(applySettings(CommandLine, It->second));
  return It->second;
}

const Settings &SettingsTree::forRun(ArrayRef<std::string> Places) {
  std::string File;
  for (const std::string &Place : Places)
    if (File.empty())
      File = findFile(Place);
  OfRun = &load(File);
  return *OfRun;
}

const Settings &SettingsTree::forFile(const std::string &File) {
  const Settings *&Own = OfFile[File];
  if (!Own)
    Own = &load(findFile(File));
  return *Own;
}

bool SettingsTree::excludes(const std::string &File) {
  return OfRun->excludes(File) || forFile(File).excludes(File);
}

void SettingsTree::complete(Job &J) {
  append_range(J.Translated.Flags, forFile(J.File).ExtraFlags);
  J.How.ParsesAll = OfRun->ParsesAll;
  J.ListsErrors = OfRun->ListsErrors;
}
