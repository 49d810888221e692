//===- Fix.cpp - Writing fixes into the source ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fixes are made in rounds. Each tries those that do not overlap, keeps those
// after which the project still parses and has lost their findings, and so
// gives the next round its findings. Nothing is written until none is left to
// try, so a second run changes nothing.
//
//===----------------------------------------------------------------------===//

#include "Fix.h"
#include "launchcheck/Rules/Text.h"
#include <deque>

using namespace llvm;
using namespace launchcheck;

/// The warnings, and the remarks of a rule that is enabled.
static std::vector<Finding *> fixableIn(Results &Found) {
  std::vector<Finding *> All;
  for (Finding &F : llvm::concat<Finding>(Found.Findings, Found.Remarks))
    if (F.Level != Severity::Remark || !F.Defects.empty())
      All.push_back(&F);
  return All;
}

namespace {
struct Progress {
  /// In the text as it is now.
  Defect Now;
  /// Those that the analysis gave, if it needs no others.
  std::vector<Edit> Hint;
  bool IsOpen = true, WasRefused = false;
  /// What was done, or why nothing was.
  std::string Message{};
  /// In the original text, unless they only fit after other fixes.
  FileEdits Edits{};
};

struct Candidate {
  FileEdits Edits;
  std::vector<Progress *> Mends;
};
using Batch = std::vector<const Candidate *>;

class Fixer {
public:
  Fixer(Scope &Checked, Recheck Again, Results &All)
      : Checked(Checked), Again(Again), All(All) {
    for (Finding *F : fixableIn(All))
      Shown.emplace_back(F, track(*F));
  }

  /// Each overlaps none of those that it is tried with.
  void tryEach() {
    std::vector<Candidate> Candidates = propose();
    for (Batch Rest = batchOf(Candidates); !Rest.empty();)
      for (const Candidate *Each : admitCompatible(Rest))
        for (Progress *P : Each->Mends)
          P->Edits = Each->Edits;
  }

  /// Returns whether it has made a fix.
  bool makeRound() {
    std::vector<Candidate> Candidates = propose();
    for (Batch Rest = batchOf(Candidates); !Rest.empty();)
      if (Batch Made = admitCompatible(Rest); !Made.empty()) {
        for (const Candidate *Each : Rest)
          reject(Each, "it overlaps another fix");
        commit(Made);
        return true;
      }
    return false;
  }

  void attachEdits() {
    for (const auto &[Each, Own] : Shown) {
      Finding &F = *Each;
      FileEdits Edits;
      for (const Progress *P : Own)
        addEdits(Edits, P->Edits);
      F.Edits.clear();
      for (const auto &[Name, InFile] : Edits)
        for (const clang::tooling::Replacement &Each : InFile)
          F.Edits.push_back({Name, Each.getOffset(), Each.getLength(),
                             Each.getReplacementText().str()});
    }
  }

  /// Undoes the fixes of each file that cannot be written, and so those of the
  /// files that share a fix with it.
  void leaveOutUnwritable() {
    std::map<std::string, std::string> Obstacles;
    for (const Candidate &Each : History)
      for (const std::string &Name : make_first_range(Each.Edits))
        if (Failure F = Files.findObstacle(Name))
          Obstacles[Name] = *F;
    for (size_t Before = 0; Before != Obstacles.size();) {
      Before = Obstacles.size();
      for (const Candidate &Each : History)
        for (const std::string &Name : make_first_range(Each.Edits))
          if (auto It = Obstacles.find(Name); It != Obstacles.end())
            takeBack(Each, It->second, Obstacles);
    }
  }

  /// Adds the notes, and returns how many findings are gone.
  size_t report() {
    erase_if(Revealed, [](const auto &Each) {
      return any_of(Each.second, [](const Progress *P) { return P->IsOpen; });
    });
    for (auto &[F, Own] : Revealed)
      Shown.emplace_back(&F, Own);
    size_t Count = 0;
    for (const auto &[Each, Own] : Shown) {
      Finding &F = *Each;
      auto Open = find_if(Own, [](const Progress *P) { return P->IsOpen; });
      Count += !Own.empty() && Open == Own.end();
      F.Notes.push_back(
          {F.Where,
           Own.empty()
               ? concat("not fixed: ",
                        F.Launch ? "the launch is in a library"
                                 : "no edit is sure to keep its meaning")
           : Open == Own.end()
               ? "fixed: " + Own.front()->Message
               : concat(all_of(Own, [](const Progress *P) { return P->IsOpen; })
                            ? "not fixed: "
                            : "not fixed for every launch: ",
                        (*Open)->Message, "; by hand, ",
                        adviseByHand((*Open)->Now))});
    }
    for (Finding &F : make_first_range(Revealed))
      (F.Level == Severity::Remark ? All.Remarks : All.Findings)
          .push_back(std::move(F));
    return Count;
  }

  EditedFiles Files;

private:
  /// A size is mended before a test copies it, and a loop goes inside that
  /// test.
  static Batch batchOf(ArrayRef<Candidate> Candidates) {
    auto KeyOf = [](const Candidate *Fix) {
      Rule Id = Fix->Mends.front()->Now.Id;
      return std::tuple(Id == Rule::GridDim, Id == Rule::EmptyLaunch, Fix);
    };
    auto Pointers = make_pointer_range(Candidates);
    Batch Ordered(Pointers.begin(), Pointers.end());
    llvm::sort(Ordered, [&](const Candidate *A, const Candidate *B) {
      return KeyOf(A) < KeyOf(B);
    });
    return Ordered;
  }

  Defect withOneName(Defect D) {
    D.Where.File = Files.nameOf(D.Where.File);
    return D;
  }

  std::vector<Progress *> track(const Finding &F) {
    std::vector<Progress *> Own;
    for (const Defect &Each : F.Defects) {
      Defect D = withOneName(Each);
      auto It = find_if(
          Open, [&](const Progress *P) { return P->Now.key() == D.key(); });
      Progress *P =
          It != Open.end() ? *It : Open.emplace_back(&Defects.emplace_back());
      D.Threads = std::max(D.Threads, P->Now.Threads);
      D.RoundsToZero |= P->Now.RoundsToZero;
      P->Now = D;
      if (D.Id == Rule::CommaDim3)
        P->Hint = F.Edits;
      Own.push_back(P);
    }
    return Own;
  }

  std::vector<Candidate> propose() {
    std::vector<Defect> Asked;
    for (const Progress *P : Open)
      if (P->Hint.empty())
        Asked.push_back(P->Now);
    setDrafts(Files.draftsWith({}));
    std::vector<Proposal> Proposals = Parses.propose(Asked);
    ArrayRef<Proposal> Rest = Proposals;
    std::vector<Candidate> Candidates;
    for (Progress *P : Open) {
      Proposal Own = P->Hint.empty()
                         ? Rest.consume_front()
                         : Proposal{P->Hint, "it calls the constructor"};
      // The first reason counts lines as the user's file does.
      if (std::exchange(P->WasRefused, Own.Edits.empty()) && P->WasRefused)
        continue;
      P->Message = Own.Message;
      if (!Own.Edits.empty() &&
          digestOf(Files.textOf(P->Now.Where.File)) != P->Now.Digest)
        P->Message = "its file has changed since it was parsed";
      if (Own.Edits.empty() || P->Message != Own.Message)
        continue;
      FileEdits Edits = Files.format(Own.Edits, All.Notices);
      auto Same = find_if(Candidates,
                          [&](const Candidate &C) { return C.Edits == Edits; });
      (Same == Candidates.end() ? Candidates.emplace_back(Candidate{Edits})
                                : *Same)
          .Mends.push_back(P);
    }
    return Candidates;
  }

  /// Takes from \p Rest fixes that do not overlap, and returns those that hold.
  Batch admitCompatible(Batch &Rest) {
    FileEdits Edits;
    Batch Tried;
    // A fix may copy text of its launch that another one would replace.
    std::set<Spot> Taken;
    erase_if(Rest, [&](const Candidate *Each) {
      auto Places = map_range(Each->Mends,
                              [](const Progress *P) { return P->Now.Where; });
      if (any_of(Places, [&](const Spot &S) { return Taken.count(S); }) ||
          !addEdits(Edits, Each->Edits))
        return false;
      Taken.insert(Places.begin(), Places.end());
      Tried.push_back(Each);
      return true;
    });
    setDrafts(Files.draftsWith({}));
    ErrorsBefore = Parses.findErrors(readersOf(Tried));
    return admit(Tried);
  }

  std::set<size_t> readersOf(const Batch &Fixes) {
    std::set<size_t> Readers;
    for (const Candidate *Each : Fixes)
      for (const std::string &Name : make_first_range(Each->Edits))
        for (size_t Reader : Parses.readersOf(Name))
          Readers.insert(Reader);
    return Readers;
  }

  static FileEdits editsOf(const Batch &Fixes) {
    FileEdits Edits;
    for (const Candidate *Each : Fixes)
      addEdits(Edits, Each->Edits);
    return Edits;
  }

  static Defect shifted(Defect D, const FileEdits &Edits) {
    if (auto It = Edits.find(D.Where.File); It != Edits.end())
      D.Where.Offset = It->second.getShiftedCodePosition(D.Where.Offset);
    return D;
  }

  static void reject(const Candidate *Fix, const std::string &Why) {
    for (Progress *P : Fix->Mends)
      P->Message = Why;
  }

  /// Adds those of \p Tried to \p Admitted that leave no new error.
  void admitIfCompiles(Batch Tried, Batch &Admitted) {
    Batch Both = Admitted;
    append_range(Both, Tried);
    setDrafts(Files.draftsWith(editsOf(Both)));
    std::set<size_t> Readers = readersOf(Tried), Broken;
    std::string Error;
    for (size_t Reader : Readers)
      Checked.Jobs[Reader].ReadsDraft = true;
    for (const auto &[Reader, Sides] : Parses.findErrors(Readers))
      for (auto [Now, Before] : zip(Sides, ErrorsBefore[Reader]))
        if (Now.Count > Before.Count) {
          Broken.insert(Reader);
          // Its place is in a text that the user never sees.
          Error = StringRef(Now.First).split(": ").second;
        }
    if (Broken.empty()) {
      Admitted = Both;
    } else if (Tried.size() == 1) {
      reject(Tried.front(), "the fixed code would not compile: " + Error);
    } else {
      auto Middle = std::partition(
          Tried.begin(), Tried.end(), [&](const Candidate *Each) {
            return none_of(readersOf({Each}),
                           [&](size_t Reader) { return Broken.count(Reader); });
          });
      if (Middle == Tried.begin())
        Middle += Tried.size() / 2;
      admitIfCompiles({Tried.begin(), Middle}, Admitted);
      admitIfCompiles({Middle, Tried.end()}, Admitted);
    }
  }

  /// Those of \p Tried that leave no error and no finding.
  Batch admit(const Batch &Tried) {
    Batch Admitted;
    if (!Tried.empty())
      admitIfCompiles(Tried, Admitted);
    if (Admitted.empty())
      return {};
    FileEdits Edits = editsOf(Admitted);
    setDrafts(Files.draftsWith(Edits));
    Latest = Again(Checked);
    size_t Before = Admitted.size();
    erase_if(Admitted, [&](const Candidate *Each) {
      bool Fails = any_of(Each->Mends, [&](const Progress *P) {
        return has(Latest, shifted(P->Now, Edits));
      });
      if (Fails)
        reject(Each, "the finding would stay after the edit that was tried");
      return Fails;
    });
    return Admitted.size() == Before ? Admitted : admit(Admitted);
  }

  bool has(Results &Found, const Defect &D) {
    return any_of(fixableIn(Found), [&](const Finding *F) {
      return any_of(F->Defects, [&](const Defect &Each) {
        return Each.Where.Offset == D.Where.Offset &&
               withOneName(Each).key() == D.key();
      });
    });
  }

  void commit(const Batch &Made) {
    FileEdits Edits = editsOf(Made);
    for (const Candidate *Each : Made)
      for (Progress *P : Each->Mends) {
        P->IsOpen = false;
        if (History.empty())
          P->Edits = Each->Edits;
      }
    for (const Candidate *Each : Made)
      History.push_back(*Each);
    Files.apply(Edits);
    for (Progress *P : Open) {
      P->Now = shifted(P->Now, Edits);
      if (P->IsOpen && !has(Latest, P->Now)) {
        P->IsOpen = false;
        P->Message = "another fix has mended it";
        History.push_back({Edits, {P}});
      }
    }
    erase_if(Open, [](const Progress *P) { return !P->IsOpen; });
    for (Finding *F : fixableIn(Latest)) {
      size_t Known = Defects.size();
      std::vector<Progress *> Own = track(*F);
      F->Edits.clear();
      if (!Own.empty() && Defects.size() - Known == Own.size())
        Revealed.emplace_back(std::move(*F), Own);
    }
  }

  void takeBack(const Candidate &Fix, const std::string &Why,
                std::map<std::string, std::string> &Obstacles) {
    reject(&Fix, Why);
    for (Progress *P : Fix.Mends)
      P->IsOpen = true;
    for (const std::string &Name : make_first_range(Fix.Edits)) {
      Obstacles.try_emplace(Name, Why);
      Files.undo(Name);
    }
  }

  Scope &Checked;
  Recheck Again;
  Results &All;
  Proposer Parses{Checked, Files};
  std::deque<Progress> Defects;
  std::vector<Progress *> Open;
  std::vector<std::pair<Finding *, std::vector<Progress *>>> Shown;
  /// The findings that a fix has brought to light.
  std::vector<std::pair<Finding, std::vector<Progress *>>> Revealed;
  std::vector<Candidate> History;
  std::map<size_t, std::vector<Proposer::Errors>> ErrorsBefore;
  /// The findings that are left with the admitted fixes.
  Results Latest;
};
} // namespace

void launchcheck::attachFixes(Scope Checked, Recheck Again, Results &All) {
  Fixer Work(Checked, Again, All);
  Work.tryEach();
  Work.attachEdits();
}

FixedFiles launchcheck::makeFixes(Scope Checked, Recheck Again, bool WillWrite,
                                  Results &All) {
  // Each round leaves fewer defects, unless its fixes reveal more.
  constexpr unsigned MostRounds = 32;
  Fixer Work(Checked, Again, All);
  for (unsigned Round = 0; Round < MostRounds && Work.makeRound(); ++Round)
    continue;
  Work.attachEdits();
  if (WillWrite)
    Work.leaveOutUnwritable();
  size_t Count = Work.report();
  return {std::move(Work.Files), Count};
}
