//===- Sharing.cpp - Parses once what files have in common ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sharing.h"
#include "OpenParse.h"
#include "launchcheck/Formats/Packing.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>

using namespace llvm;
using namespace launchcheck;

/// Indices of jobs.
using Group = std::vector<size_t>;
/// The output of each job that has one, with its index.
using Outputs = std::vector<std::pair<size_t, std::string>>;

/// Spells include folders in one way, and drops the folder of the command if
/// nothing depends on it. Jobs that are then the same can share a parse.
static Job withoutFile(Job J) {
  bool NeedsFolder = J.Translated.Compiler != CompilerKind::Nvcc ||
                     any_of(IncludeVariables,
                            [](const char *Name) { return std::getenv(Name); });
  auto Resolve = [&](StringRef Path) {
    return resolvePath(std::filesystem::path(J.Directory) / Path.str());
  };
  std::string Before;
  for (std::string &Flag : J.Translated.Flags) {
    StringRef Word = Flag;
    bool IsApart =
        is_contained({"-isystem", "-idirafter", "-imacros", "-include"}, Word);
    if (Before == "-I")
      Flag = Resolve(Word);
    else if (Word.consume_front("-I") && !Word.empty())
      Flag = "-I" + Resolve(Word);
    else if (startsWith(Before, "-i"))
      NeedsFolder |= !Word.starts_with("/");
    else if (Word.starts_with("-i") || Word.starts_with("--sysroot"))
      NeedsFolder |= !IsApart;
    Before = Flag;
  }
  if (!NeedsFolder)
    J.Directory = "/";
  J.File.clear();
  return J;
}

static std::vector<Group> groupByFlags(ArrayRef<const Job *> Jobs) {
  std::map<std::string, Group> ByKey;
  std::vector<Group> Groups;
  for (auto [Index, J] : enumerate(Jobs)) {
    // Keywords are supplied through the hook that an outline needs.
    if (J->How.ParsesAll || J->How.Keywords.size())
      continue;
    Job Common = withoutFile(*J);
    ByKey[pack(std::tuple(Common.Directory, commandFor(Common, J->How), J->How,
                          J->Translated.Compiler))]
        .push_back(Index);
  }
  for (Group &Each : make_second_range(ByKey))
    if (Each.size() > 1)
      Groups.push_back(std::move(Each));
  llvm::sort(Groups, [](const Group &A, const Group &B) {
    return A.size() > B.size();
  });
  return Groups;
}

static Outputs unite(ArrayRef<Processes::Result> Results) {
  Outputs All;
  for (const Processes::Result &Each : Results)
    if (!Each.Problem)
      append_range(All, unpack<Outputs>(Each.Output));
  return All;
}

namespace {
/// Each process has a copy, which knows what that one has read.
class SharedParse {
public:
  SharedParse(ArrayRef<const Job *> Jobs, OpenParse &Parse, Processes &Pool,
              JobRunner Run)
      : Jobs(Jobs), Parse(Parse), Pool(Pool), Run(Run) {}

  /// The order of a large group's headers may not suit a part of it. The files
  /// that are left over then try again, and at last each in its own order.
  Outputs runAll(const Group &Files) {
    Outputs Done;
    for (Group Left = outline(Files); Left.size() > 1;) {
      Outputs More = runApart({Left});
      append_range(Done, More);
      if (KeepsOrder)
        break;
      // A round that leaves most files behind does not pay for another.
      KeepsOrder = More.size() * 4 < Left.size();
      DenseSet<size_t> Finished(from_range, make_first_range(More));
      erase_if(Left, [&](size_t Index) { return Finished.contains(Index); });
    }
    return Done;
  }

private:
  using Header = Outline::Header;
  /// A system header is the user's in one file, and a library's part in
  /// another. The user's has its spelling in __FILE__.
  using Key = std::pair<sys::fs::UniqueID, size_t>;
  static Key keyOf(const Header &H) {
    return {H.File, H.IsUsers ? size_t(hash_value(H.Spelling)) : 0};
  }
  struct Sharers {
    Group Files;
    size_t MostTokens = 0;

    size_t savedTokens() const { return (Files.size() - 1) * MostTokens; }
  };

  /// Returns the jobs that have an outline.
  Group outline(const Group &All) {
    Group Outlined;
    for (auto [Index, Made] : zip(All, outlinesOf(All)))
      if (Made) {
        Outlined.push_back(Index);
        Outlines[Index] = std::move(*Made);
      }
    keepNamedHeaders();
    return Outlined;
  }

  Outputs run(const Group &Files) {
    if (Files.size() == 1)
      return {{Files[0], Run(Files[0], {&Parse, &Outlines[Files[0]]})}};
    std::vector<Group> Parts = splitBySettings(Files);
    if (Parts.size() == 1) {
      if (!includeCommonHeaders(Files) ||
          (!KeepsOrder && !stillMeansTheSame(Files.front())))
        return {};
      Parts = splitByHeaders(Files);
    }
    return runApart(Parts);
  }

  Outputs runApart(ArrayRef<Group> Parts) {
    return unite(
        Pool.run(Parts.size(), [&](size_t I) { return pack(run(Parts[I])); }));
  }

  std::vector<std::optional<Outline>> outlinesOf(const Group &Files) {
    std::vector<std::optional<Outline>> All;
    for (const Processes::Result &Each : Pool.run(Files.size(), [&](size_t I) {
           return pack(Parse.outline(Jobs[Files[I]]->File));
         }))
      All.push_back(Each.Problem ? std::nullopt
                                 : unpack<std::optional<Outline>>(Each.Output));
    return All;
  }

  /// A header that no user names may not stand by itself.
  void keepNamedHeaders() {
    for (const Outline &Each : make_second_range(Outlines))
      for (const Header &H : Each.Headers)
        if (!H.Spelling.empty())
          Unread.emplace(keyOf(H), H);
    for (Outline &Each : make_second_range(Outlines))
      erase_if(Each.Headers,
               [&](const Header &H) { return !Unread.count(keyOf(H)); });
  }

  /// Those that may be read next, in the order in which the files include them.
  MapVector<Key, Sharers> unreadHeadersOf(const Group &Files) {
    MapVector<Key, Sharers> Found;
    for (size_t Index : Files) {
      size_t FirstClosed = SIZE_MAX;
      for (const Header &H : Outlines[Index].Headers) {
        if (!Unread.count(keyOf(H)))
          continue;
        FirstClosed = std::min(FirstClosed, H.Closed);
        if ((H.IsUsers || KeepsOrder) && FirstClosed < H.Opened)
          continue;
        Sharers &Of = Found[keyOf(H)];
        if (Of.Files.empty() || Of.Files.back() != Index)
          Of.Files.push_back(Index);
        Of.MostTokens = std::max(Of.MostTokens, H.Tokens);
      }
    }
    return Found;
  }

  bool includeCommonHeaders(const Group &Files) {
    std::vector<Header> Common;
    for (size_t Before = SIZE_MAX;
         std::exchange(Before, Common.size()) != Common.size();)
      for (const auto &[File, Of] : unreadHeadersOf(Files))
        if (Of.Files.size() == Files.size())
          Common.push_back(std::move(Unread.extract(File).mapped()));
    return Parse.include(Common, Outlines[Files[0]].Settings);
  }

  /// One file shows a bad order before all have been parsed in vain.
  bool stillMeansTheSame(size_t Index) {
    std::optional<Outline> Now = std::move(outlinesOf({Index}).front());
    return Now && Now->Digest == Outlines[Index].Digest;
  }

  std::vector<Group> splitBySettings(const Group &Files) {
    std::map<Outline::Macros, Group> Alike;
    for (size_t Index : Files)
      Alike[Outlines[Index].Settings].push_back(Index);
    auto Parts = make_second_range(Alike);
    return {Parts.begin(), Parts.end()};
  }

  std::vector<Group> splitByHeaders(Group Rest) {
    // These take about as long to parse as a process takes to start.
    constexpr size_t FewestTokens = 10000;
    std::vector<Group> Parts;
    while (true) {
      Sharers Best{{0}, 0};
      for (auto &[File, Of] : unreadHeadersOf(Rest))
        if (Of.savedTokens() > Best.savedTokens())
          Best = std::move(Of);
      if (Best.savedTokens() < FewestTokens)
        break;
      erase_if(Rest, [&](size_t I) { return binary_search(Best.Files, I); });
      Parts.push_back(std::move(Best.Files));
    }
    for (size_t Index : Rest)
      Parts.push_back({Index});
    return Parts;
  }

  ArrayRef<const Job *> Jobs;
  OpenParse &Parse;
  Processes &Pool;
  JobRunner Run;
  /// Whether a library's header too must follow all that it followed.
  bool KeepsOrder = false;
  std::map<size_t, Outline> Outlines;
  /// Each with a spelling.
  std::map<Key, Header> Unread;
};
} // namespace

static Outputs runGroup(ArrayRef<const Job *> Jobs, const Group &Files,
                        Processes &Pool, JobRunner Run) {
  Job Common = withoutFile(*Jobs[Files.front()]);
  Outputs Done;
  if (!sys::fs::set_current_path(Common.Directory))
    OpenParse::open(Common, [&](OpenParse &Parse) {
      Done = SharedParse(Jobs, Parse, Pool, Run).runAll(Files);
    });
  return Done;
}

std::vector<Processes::Result>
launchcheck::runSharingHeaders(ArrayRef<const Job *> Jobs, Processes &Pool,
                               JobRunner Run) {
  std::vector<Processes::Result> Results(Jobs.size());
  std::vector<bool> IsDone(Jobs.size());
  std::vector<Group> Groups = groupByFlags(Jobs);
  for (auto &[Index, Output] : unite(Pool.run(Groups.size(), [&](size_t I) {
         return pack(runGroup(Jobs, Groups[I], Pool, Run));
       }))) {
    Results[Index].Output = std::move(Output);
    IsDone[Index] = true;
  }
  // Whatever went wrong in a group is left for the job itself to say.
  auto Alone =
      filter_to_vector(seq(Jobs.size()), [&](size_t I) { return !IsDone[I]; });
  for (auto &&[Index, Result] :
       zip(Alone,
           Pool.run(Alone.size(), [&](size_t I) { return Run(Alone[I], {}); })))
    Results[Index] = std::move(Result);
  return Results;
}
