//===- Constants.cpp - Whether constants can be read as global memory -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An address in constant memory is a small offset in the kernel, and a global
// address in its twin. The two agree only while the code treats it as opaque.
//
//===----------------------------------------------------------------------===//

#include "Judge.h"
#include "WideLoads.h"
#include "launchcheck/Rules/Text.h"
#include <unordered_set>

using namespace launchcheck;
using namespace launchcheck::ptx;

using NameSet = std::unordered_set<std::string_view>;

static bool isConversion(const Statement &S) {
  return S.opcode() == "cvta" && S.has(".const") && S.has(".u64");
}

/// Whether its result is an address in constant memory if an input is.
static bool carriesAddress(const Statement &S) {
  std::string_view Opcode = S.opcode();
  return Opcode == "mad" || ((Opcode == "mov" || Opcode == "add" ||
                              Opcode == "sub" || Opcode == "selp") &&
                             (S.has(".u64") || S.has(".s64") || S.has(".b64")));
}

/// The distance between two addresses is the same in a twin.
static bool isDistance(const Statement &S, const NameSet &Addresses) {
  return S.opcode() == "sub" && carriesAddress(S) &&
         Addresses.count(S.Tokens.end()[-2].Text);
}

/// The variables and registers that stand for an address in constant memory.
static NameSet findAddresses(const Function &F) {
  NameSet Addresses;
  std::deque<const Statement *> Work;
  for (const Statement &S : F.Body) {
    bool Yields = isConversion(S) && S.has(".to");
    for (const Token &T : S.Tokens) {
      if (T.Refers && T.Refers->Space == ".const") {
        Addresses.insert(T.Text);
        Yields |= carriesAddress(S);
      }
    }
    if (Yields)
      Work.push_back(&S);
  }
  if (Work.empty())
    return Addresses;
  std::unordered_multimap<std::string_view, const Statement *> Users;
  for (const Statement &S : F.Body)
    if (carriesAddress(S))
      for (std::string_view Input : S.names().Inputs)
        Users.emplace(Input, &S);
  while (!Work.empty()) {
    const Statement &S = *Work.front();
    Work.pop_front();
    std::string_view Result = S.Tokens[S.Operands].Text;
    if (isDistance(S, Addresses) || !Addresses.insert(Result).second)
      continue;
    // A subtraction comes last, when what it takes away is known.
    for (auto [It, End] = Users.equal_range(Result); It != End; ++It)
      Work.insert(It->second->opcode() == "sub" ? Work.end() : Work.begin(),
                  It->second);
  }
  return Addresses;
}

static bool keepsOpaque(const Statement &S, const NameSet &Addresses) {
  auto [Results, Inputs] = S.names();
  if (S.isGuarded())
    Inputs.erase(Inputs.begin());
  auto IsAddress = [&](std::string_view Name) { return Addresses.count(Name); };
  size_t Read = std::count_if(Inputs.begin(), Inputs.end(), IsAddress);
  bool Writes = std::any_of(Results.begin(), Results.end(), IsAddress);
  if (S.has(".const"))
    return S.has(".to") ? !Read : Read && !Writes;
  if (!Read)
    return !Writes || Inputs.empty();
  if (S.opcode() == "setp" || isDistance(S, Addresses))
    return Read == 2 && !Writes;
  if (!carriesAddress(S) || !Writes || Results.size() != 1)
    return false;
  if (S.opcode() == "mad")
    return Read == 1 && IsAddress(S.Tokens.end()[-2].Text) &&
           (S.has(".wide") || S.has(".u64") || S.has(".s64"));
  return S.opcode() == "selp" ? Read + 1 == Inputs.size() : Read == 1;
}

bool ptx::convertsConstantAddress(const Reach &Code) {
  return std::any_of(
      Code.Functions.begin(), Code.Functions.end(), [](const Function &F) {
        return std::any_of(F.Body.begin(), F.Body.end(), isConversion);
      });
}

std::string ptx::whyConstantsStay(const Reach &Code) {
  bool AsksForSpace = false;
  for (const Function &F : Code.Functions) {
    NameSet Addresses = findAddresses(F);
    for (const Statement &S : F.Body) {
      if (S.Kind != Statement::Instruction)
        continue;
      if (S.has(".const") && !isPlainLoad(S) && !isConversion(S))
        return concat("has the PTX instruction '", S.mnemonic(), "'");
      if ((S.has(".const") || !Addresses.empty()) && !keepsOpaque(S, Addresses))
        return "uses a constant's offset as a number";
      AsksForSpace |= S.opcode() == "isspacep" && S.has(".global");
    }
  }
  return AsksForSpace && convertsConstantAddress(Code)
             ? "asks which memory an address is in"
             : "";
}
