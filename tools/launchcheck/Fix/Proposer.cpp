//===- Proposer.cpp - Asking each parse for its fixes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Proposer.h"
#include "../WholeProject.h"
#include "launchcheck/Formats/Packing.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace launchcheck;

const std::vector<size_t> &Proposer::readersOf(const std::string &Path) {
  auto [It, IsNew] = Readers.try_emplace(Path);
  if (!IsNew)
    return It->second;
  for (auto [Position, J] : enumerate(Checked.Jobs))
    if (sys::fs::equivalent(J.File, Path))
      It->second.push_back(Position);
  if (!It->second.empty())
    return It->second;
  if (Includes.empty()) {
    Workers Pool(Checked.Run.Parallel, Checked.Run.cacheFolder());
    for (const Outcome &Made :
         Pool.preprocess(Checked.Jobs, "includes", listIncludes))
      Includes.push_back(unpack<std::vector<uint64_t>>(Made.Summary));
  }
  for (auto [Position, Hashes] : enumerate(Includes))
    if (is_contained(Hashes, hashOfPath(Path)))
      It->second.push_back(Position);
  return It->second;
}

/// Those of the oldest and the newest target, which differ most.
static void addDeviceSides(Job J, ArrayRef<Device> Targets,
                           std::vector<Job> &Sides) {
  constexpr unsigned UsualCapability = 90;
  std::map<unsigned, Device> Known;
  for (const Device &Each : Targets)
    if (Each.Known)
      Known.emplace(Each.Capability, Each);
  if (Known.empty())
    Known.emplace(UsualCapability, architecture(UsualCapability));
  J.How.IsForDevice = true;
  for (unsigned Capability :
       std::set{Known.begin()->first, Known.rbegin()->first})
    Sides.emplace_back(J).Translated.Targets = {Known[Capability]};
}

std::map<size_t, std::vector<Proposer::Answer>>
Proposer::ask(const Questions &Asked) {
  std::vector<Job> Sides;
  std::vector<size_t> Owners;
  auto OptionsOf = [&](size_t Owner) {
    return optionsFor(Checked.Jobs[Owner], Checked.Run, Checked.Tree);
  };
  for (size_t Owner : make_first_range(Asked)) {
    const Job &J = Checked.Jobs[Owner];
    Sides.push_back(J);
    if (J.Translated.IsCuda)
      addDeviceSides(J, OptionsOf(Owner).Targets, Sides);
    Owners.resize(Sides.size(), Owner);
  }
  auto OwnerOf = [&](const Job &Side) { return Owners[&Side - Sides.data()]; };
  auto Purpose = [&](const Job &Side) {
    return concat("fixes", pack(Asked.at(OwnerOf(Side))),
                  describeForCache(OptionsOf(OwnerOf(Side))));
  };
  auto Work = [&](const Job &Side, HeadStart Start) {
    Outcome Made;
    Answer Own;
    ArrayRef<Defect> Defects = Asked.at(OwnerOf(Side));
    ParseOptions How = Side.How;
    if (!enterDirectory(Side, Made.Found))
      return Made;
    ParseErrors Failed =
        parseFile(Side, How, Start,
                  [&](clang::ASTContext &AST, const ArchDependence &Arch,
                      ArrayRef<Place> Errors) {
                    if (!Defects.empty())
                      Own.Proposals =
                          proposeFixes(AST, Arch, OptionsOf(OwnerOf(Side)),
                                       Side.File, Errors, Defects);
                  });
    Own.Failed = {Failed.Count, Failed.First};
    for (const std::optional<Proposal> &Each : Own.Proposals)
      for (const Edit &E : Each ? ArrayRef(Each->Edits) : ArrayRef<Edit>())
        Own.Digests.emplace_back(E.File, digestAsRead(E.File));
    Made.Summary = pack(std::move(Own));
    return Made;
  };
  std::vector<Outcome> Outcomes =
      Workers(Checked.Run.Parallel, Checked.Run.cacheFolder())
          .parse(Sides, Purpose, Work);

  std::map<size_t, std::vector<Answer>> Answers;
  for (auto [Side, Owner, Made] : zip(Sides, Owners, Outcomes)) {
    Answer &Own = Answers[Owner].emplace_back(unpack<Answer>(Made.Summary));
    // A side that has crashed must not pass for one with no objection.
    for (const Problem &P : Made.Found.Problems)
      Own = {{UINT_MAX, P.Message},
             {Asked.at(Owner).size(), Proposal{{}, "it was " + P.Message}}};
  }
  return Answers;
}

std::map<size_t, std::vector<Proposer::Errors>>
Proposer::findErrors(const std::set<size_t> &Jobs) {
  Questions Asked;
  for (size_t Each : Jobs)
    Asked[Each];
  std::map<size_t, std::vector<Errors>> Found;
  for (const auto &[Owner, Sides] : ask(Asked))
    for (const Answer &Side : Sides)
      Found[Owner].push_back(Side.Failed);
  return Found;
}

Failure Proposer::findBrokenUse(const ChangedName &Change,
                                const std::string &Near) {
  std::filesystem::path Root = projectRootOf(Near, Near);
  SourceTree &Project = Projects.try_emplace(Root, Root).first->second;
  std::set<std::string> Paths;
  for (const std::filesystem::path &Path : Project.files())
    if (isHeader(Path) ||
        isOneOf(Path.extension().native(), ".c .cc .cpp .cu .cxx"))
      Paths.insert(Path);
  for (const Job &J : Checked.Jobs)
    Paths.insert(J.File);
  for (const OtherCommand &Other : Checked.Others)
    Paths.insert(Other.File);
  for (const std::string &Path : Paths) {
    std::string Text;
    if (readFile(Path, Text) || !contains(Text, Change.Name) ||
        any_of(Change.Seen, [&](const std::string &Seen) {
          return sys::fs::equivalent(Seen, Path);
        }))
      continue;
    auto Headers = Project.needsOf(Path, {}, {"/usr/include"}).Files;
    bool IncludesHome = any_of(Headers, [&](const std::filesystem::path &Each) {
      return sys::fs::equivalent(Each.native(), Change.Home);
    });
    if (Change.isDefinedIn(Files.textOf(Path)) ||
        (!IncludesHome &&
         any_of(Headers, [&](const std::filesystem::path &Each) {
           return Change.isDefinedIn(Files.textOf(Each));
         })))
      continue;
    // A header may count on being included after another.
    IncludesHome |= isHeader(Path) && isHeader(Change.Home);
    if (unsigned Line = Change.findBrokenUse(Files.textOf(Path), IncludesHome))
      return concat("'", Change.Name, "' may also be used on line ", Line,
                    " of '", sys::path::filename(Path).str(), "'");
  }
  return std::nullopt;
}

std::vector<Proposal> Proposer::propose(ArrayRef<Defect> Defects) {
  Questions Asked;
  std::map<size_t, std::vector<size_t>> Positions;
  for (auto [Position, D] : enumerate(Defects))
    for (size_t Reader : readersOf(D.Where.File)) {
      Asked[Reader].push_back(D);
      Positions[Reader].push_back(Position);
    }
  std::vector<std::optional<Proposal>> Agreed(Defects.size());
  auto Refuse = [&](size_t Position, const std::string &Why) {
    agreeOn(Agreed[Position], {{}, Why});
  };
  auto RefuseIfChanged = [&](size_t Position, const std::string &Path,
                             uint64_t Digest) {
    if (digestOf(Files.textOf(Path)) != Digest)
      Agreed[Position] = {{},
                          concat("'", sys::path::filename(Path).str(),
                                 "' has changed since it was parsed")};
  };
  for (auto &[Reader, Sides] : ask(Asked)) {
    for (Answer &Side : Sides)
      for (auto [Position, Own] : zip(Positions[Reader], Side.Proposals)) {
        if (!Own)
          continue;
        agreeOn(Agreed[Position], *Own);
        for (const auto &[Path, Digest] : Side.Digests)
          if (any_of(Own->Edits, [&, &Path = Path](const Edit &E) {
                return E.File == Path;
              }))
            RefuseIfChanged(Position, Path, Digest);
      }
  }
  std::vector<Proposal> All;
  for (auto [Position, D] : enumerate(Defects)) {
    RefuseIfChanged(Position, D.Where.File, D.Digest);
    const std::optional<Proposal> &Own = Agreed[Position];
    if (!Own)
      Refuse(Position,
             "its code does not parse, or is not in a file that is checked");
    for (const ChangedName &Each : std::vector(Own->Changed))
      if (Failure F = findBrokenUse(Each, D.Where.File))
        Refuse(Position, *F);
    All.push_back(*Own);
  }
  return All;
}
