//===- Waits.cpp - Loops that may wait for another thread -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX keeps no trace of a compiler barrier, so a loop counts as a search, and
// not as a wait, only if each round moves its address on by a fixed step.
// Registers are known by name alone, which can only find more waits.
//
//===----------------------------------------------------------------------===//

#include "Judge.h"
#include "Loops.h"
#include <algorithm>
#include <unordered_set>
#include <utility>

using namespace launchcheck;
using namespace launchcheck::ptx;

using Names = std::vector<std::string_view>;

namespace {
/// What an instruction does, itself or through a call.
struct Access {
  /// It reads memory that another block may write.
  bool ReadsGlobal = false;
  /// It reads what the loop itself may have stored.
  bool ReadsNearby = false;
  bool Polls = false;
};
} // namespace

/// So short a number soon wraps round, as the index of a ring does.
static bool isShort(const Statement &S) {
  constexpr std::string_view Types[] = {".u8", ".s8", ".u16", ".s16", ".b16"};
  return std::any_of(std::begin(Types), std::end(Types),
                     [&](std::string_view Type) { return S.has(Type); });
}

static bool isAffine(const Statement &S) {
  std::string_view Opcode = S.opcode();
  return Opcode == "add" || Opcode == "sub" || Opcode == "mov" ||
         Opcode == "shl" || Opcode == "cvt" || Opcode == "cvta" ||
         ((Opcode == "mul" || Opcode == "mad") && !S.has(".hi"));
}

namespace {
class Accesses {
public:
  /// Its callees have been added.
  void add(const Function &F) {
    Used.clear();
    if (std::any_of(F.Body.begin(), F.Body.end(),
                    [](const Statement &S) { return S.opcode() == "atom"; }))
      for (const Statement &S : F.Body)
        if (S.Kind == Statement::Instruction)
          for (std::string_view Name : S.names().Inputs)
            Used.insert(Name);
    Access Total;
    for (const Statement &S : F.Body) {
      Access Each = of(S);
      Total.ReadsGlobal |= Each.ReadsGlobal;
      Total.ReadsNearby |= Each.ReadsNearby;
      Total.Polls |= Each.Polls;
    }
    OfFunctions[F.Self] = Total;
  }

  /// \p S is in the function that was added last.
  Access of(const Statement &S) const {
    std::string_view Opcode = S.opcode();
    if (Opcode == "call") {
      auto It = OfFunctions.find(S.callee().Refers);
      return It == OfFunctions.end() ? Access() : It->second;
    }
    bool Reads = Opcode == "ld" || Opcode == "atom" || Opcode == "suld";
    if (!Reads)
      return {false, false,
              Opcode == "fence" || Opcode == "membar" || Opcode == "nanosleep"};
    if (S.has(".param") || S.has(".const") || S.has(".nc"))
      return {};
    if (S.has(".local") || S.has(".shared"))
      return {false, true};
    bool Polls = Opcode == "suld" || S.has(".volatile") || S.has(".relaxed") ||
                 S.has(".acquire") || S.has(".cv");
    // nvcc writes an atomic whose result nobody wants like any other.
    if (Opcode == "atom") {
      Names Results = S.names().Results;
      Polls = std::any_of(Results.begin(), Results.end(),
                          [&](auto Name) { return Used.count(Name); });
    }
    return {true, !S.has(".global"), Polls};
  }

private:
  std::unordered_map<const Symbol *, Access> OfFunctions;
  std::unordered_set<std::string_view> Used;
};

/// Follows what a loop's end depends on.
class LoopEnd {
public:
  LoopEnd(const Loop &L, const Accesses &Memory)
      : Members(L.Instructions), Memory(Memory), IsNeeded(Members.size()) {
    for (size_t I = 0; I < Members.size(); ++I) {
      Of.push_back(Members[I].Code->names());
      for (std::string_view Name : Of[I].Results)
        Writers[Name].push_back(I);
    }
  }

  /// Whether it depends on global memory that the loop may read twice.
  bool mayBeAWait() {
    needAll([](const Loop::Member &M) { return M.Leaves; });
    if (Work.empty())
      return true;
    bool HasJumps = false, HasStores = false;
    std::unordered_set<std::string_view> Followed;
    while (!Work.empty()) {
      size_t I = Work.back();
      Work.pop_back();
      Access A = Memory.of(*Members[I].Code);
      if (A.ReadsGlobal && !readsOnward(I))
        return true;
      if (!Members[I].InEveryRound && !std::exchange(HasJumps, true))
        needAll([](const Loop::Member &M) { return M.Code->isJump(); });
      if (A.ReadsNearby && !std::exchange(HasStores, true))
        needAll([](const Loop::Member &M) {
          std::string_view Opcode = M.Code->opcode();
          return Opcode == "call" || Opcode == "st" || Opcode == "atom" ||
                 Opcode == "red" || Opcode == "cp";
        });
      for (std::string_view Name : Of[I].Inputs)
        if (auto It = Writers.find(Name);
            It != Writers.end() && Followed.insert(Name).second)
          for (size_t Writer : It->second)
            need(Writer);
    }
    return false;
  }

private:
  void need(size_t I) {
    if (!IsNeeded[I])
      Work.push_back(I);
    IsNeeded[I] = true;
  }

  template <typename Test> void needAll(Test Holds) {
    for (size_t I = 0; I < Members.size(); ++I)
      if (Holds(Members[I]))
        need(I);
  }

  bool readsOnward(size_t I) const {
    return Members[I].Code->opcode() == "ld" && !Of[I].Inputs.empty() &&
           advances(Of[I].Inputs.back());
  }

  /// A register's only writer in the loop, and its only input that changes.
  struct Definition {
    const Loop::Member &Writer;
    std::string_view Input;
  };

  std::optional<Definition> definitionOf(std::string_view Name) const {
    auto It = Writers.find(Name);
    if (It == Writers.end() || It->second.size() > 1)
      return std::nullopt;
    size_t Writer = It->second[0];
    Names Changing;
    for (std::string_view Input : Of[Writer].Inputs)
      if (Writers.count(Input))
        Changing.push_back(Input);
    const Statement &S = *Members[Writer].Code;
    if (S.isGuarded() || isShort(S) || Changing.size() != 1 ||
        Of[Writer].Results.size() != 1)
      return std::nullopt;
    return Definition{Members[Writer], Changing[0]};
  }

  /// Whether each round adds to \p Counter once, perhaps by way of copies.
  bool isCounter(std::string_view Counter) const {
    unsigned Additions = 0;
    std::string_view Name = Counter;
    for (unsigned Step = 0; Step < MostSteps; ++Step) {
      std::optional<Definition> D = definitionOf(Name);
      if (!D || !D->Writer.InEveryRound)
        return false;
      const Statement &S = *D->Writer.Code;
      // Taking the counter from something makes it alternate.
      if (S.opcode() == "add" ||
          (S.opcode() == "sub" && S.Tokens.rbegin()[1].Text != D->Input))
        ++Additions;
      else if (S.opcode() != "mov")
        return false;
      Name = D->Input;
      if (Name == Counter)
        return Additions == 1;
    }
    return false;
  }

  /// Whether each round adds the same to a register.
  bool advances(std::string_view Name) const {
    for (unsigned Step = 0; Step < MostSteps; ++Step) {
      if (isCounter(Name))
        return true;
      std::optional<Definition> D = definitionOf(Name);
      if (!D || !isAffine(*D->Writer.Code))
        return false;
      Name = D->Input;
    }
    return false;
  }

  static constexpr unsigned MostSteps = 8;

  const std::vector<Loop::Member> &Members;
  const Accesses &Memory;
  /// These two are for each member.
  std::vector<bool> IsNeeded;
  std::vector<OperandNames> Of;
  std::unordered_map<std::string_view, std::vector<size_t>> Writers;
  std::vector<size_t> Work;
};
} // namespace

const char *ptx::findWait(const Reach &Code) {
  Accesses Memory;
  const char *Reason = nullptr;
  // Loops that overlap cost the square of their number.
  constexpr size_t MostInstructions = 1'000'000;
  size_t Instructions = 0;
  auto Waits = [&](const Loop &L) {
    Instructions += L.Instructions.size();
    if (Instructions > MostInstructions)
      Reason = "has too many loops to tell that none waits";
    else if (std::any_of(L.Instructions.begin(), L.Instructions.end(),
                         [&](const Loop::Member &M) {
                           return Memory.of(*M.Code).Polls;
                         }))
      Reason = "has a loop that may wait on a volatile or atomic read";
    else if (LoopEnd(L, Memory).mayBeAWait())
      Reason = "has a loop that may wait for another thread's store";
    return Reason != nullptr;
  };
  for (const Function &F : Code.Functions) {
    Memory.add(F);
    if (anyLoop(F, Waits))
      break;
  }
  return Reason;
}
