//===- PtxTest.cpp - The indices that a twin's PTX computes ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/TwinShape.h"
#include "gtest/gtest.h"
#include <cstring>
#include <map>
#include <random>

using namespace launchcheck;
using namespace launchcheck::ptx;

using Registers = std::map<std::string, uint64_t, std::less<>>;

static uint64_t compute(const Statement &S, uint64_t A, uint64_t B,
                        uint64_t C) {
  std::string_view Opcode = S.opcode();
  if (Opcode == "mov" || Opcode == "cvt")
    return A;
  if (Opcode == "mul" && S.has(".hi"))
    return __uint128_t(A) * B >> (S.has(".u64") ? 64 : 32);
  if (Opcode == "mul" || Opcode == "mad")
    return A * B + C;
  if (Opcode == "setp")
    return S.has(".ge") ? A >= B : A != B;
  const std::map<std::string_view, uint64_t> Results = {{"add", A + B},
                                                        {"sub", A - B},
                                                        {"and", A & B},
                                                        {"shl", A << B % 64},
                                                        {"shr", A >> B % 64}};
  return Results.at(Opcode);
}

/// Runs the prologue for one thread. Returns false if that exits.
static bool run(const Function &F, const TwinParameter &Shape, Registers &R) {
  for (size_t At = 0; At < F.Body.size(); ++At) {
    const Statement &S = F.Body[At];
    if (S.Kind != Statement::Instruction ||
        (S.isGuarded() &&
         bool(R.at(std::string(S.Tokens[S.Opcode - 1].Text))) ==
             S.Tokens[1].is("!")))
      continue;
    if (S.opcode() == "exit")
      return false;
    if (S.opcode() == "bra") {
      At = S.Targets[0];
      continue;
    }
    std::vector<std::string_view> Operands =
        splitList(textBetween(S.Tokens[S.Operands], S.Tokens.end()[-2]), ',');
    auto Value = [&](size_t I) -> uint64_t {
      if (I >= Operands.size())
        return 0;
      return Operands[I][0] == '%' ? R.at(std::string(Operands[I]))
                                   : leadingNumber(Operands[I]);
    };
    uint64_t Result = 0;
    if (S.opcode() == "ld")
      std::memcpy(&Result,
                  reinterpret_cast<const char *>(&Shape) +
                      leadingNumber(S.Tokens.end()[-3].Text),
                  S.has(".u64") ? 8 : 4);
    else
      Result = compute(S, Value(1), Value(2), Value(3));
    bool IsWide = S.has(".wide") || (!contains(S.mnemonic(), "cvt.u32") &&
                                     contains(S.mnemonic(), "64"));
    R[std::string(Operands[0])] = IsWide ? Result : uint32_t(Result);
  }
  return true;
}

static Extent positionOf(uint64_t Linear, const Extent &Size) {
  return {uint32_t(Linear % Size[0]), uint32_t(Linear / Size[0] % Size[1]),
          uint32_t(Linear / Size[0] / Size[1])};
}

TEST(PtxPrologue, GivesEachThreadTheIndicesThatWereAskedFor) {
  Module M;
  M.From.Text = concat(".version 8.0 .target sm_90 .address_size 64 .entry k(",
                       shapeParameter(), "){", writePrologue(), '}');
  ASSERT_EQ(M.parse(), std::nullopt);
  Function F = *parseFunction(M.Symbols["k"]);

  std::mt19937_64 Chance(1); // NOLINT(bugprone-random-generator-seed)
  auto Size = [&](unsigned Bits) -> uint32_t {
    uint64_t Most = uint64_t(1) << Chance() % Bits;
    return Chance() % 2 ? Most : 1 + Chance() % Most;
  };
  std::map<std::string, unsigned> Ways;
  for (int Round = 0; Round < 5000; ++Round) {
    Launch L{{Size(24), Size(20), Size(12)}, {Size(9), Size(5), Size(8)}};
    TwinShape Shape =
        *planTwinShape(L, Round % 2 ? 1024 : 96, architecture(90));
    uint64_t Blocks = volume(Shape.Grid), Parts = Shape.Parameter.Parts.Value;
    uint64_t Block = Round % 3 ? Chance() % Blocks : Blocks - 1;
    uint32_t Thread = Chance() % Shape.Block[0];
    Registers R;
    for (int Axis = 0; Axis < 3; ++Axis) {
      R[concat("%ctaid.", "xyz"[Axis])] = positionOf(Block, Shape.Grid)[Axis];
      R[concat("%nctaid.", "xyz"[Axis])] = Shape.Grid[Axis];
    }
    R["%tid.x"] = Thread;
    R["%ntid.x"] = Shape.Block[0];

    uint64_t InBlock = Block % Parts * Shape.Block[0] + Thread;
    bool IsUsed = Block / Parts < volume(L.Grid) && InBlock < volume(L.Block);
    ASSERT_EQ(run(F, Shape.Parameter, R), IsUsed) << formatLaunch(L);
    ++Ways[!IsUsed                       ? "padding"
           : Shape.Parameter.Quick.Apply ? "quick"
           : Shape.Parameter.Wide        ? "wide"
                                         : "narrow"];
    const Extent Wanted[] = {positionOf(InBlock, L.Block), L.Block,
                             positionOf(Block / Parts, L.Grid), L.Grid};
    for (unsigned Index = 0; IsUsed && Index < IndexCount; ++Index)
      ASSERT_EQ(R.at(indexRegister(Index)), Wanted[Index / 3][Index % 3])
          << indexRegister(Index) << " of " << formatLaunch(L);
  }
  for (const char *Way : {"padding", "quick", "wide", "narrow"})
    EXPECT_GT(Ways[Way], 50U) << Way;
}
