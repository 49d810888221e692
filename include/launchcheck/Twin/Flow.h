//===- Flow.h - A function, as the judge of waits sees it -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Twins are made from PTX and from LLVM IR. Each maker describes its code in
// these terms, so that one judge decides for both whether a loop may wait.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TWIN_FLOW_H
#define LAUNCHCHECK_TWIN_FLOW_H

#include <cstdint>
#include <optional>
#include <vector>

namespace launchcheck::flow {

/// Any number of steps may write a variable. One that none writes is fixed.
using Variable = uint32_t;

struct Operand {
  /// Unset for a constant.
  std::optional<Variable> Name;
  int64_t Value = 0;

  static Operand constant(int64_t Value) { return {std::nullopt, Value}; }
};

/// What a step does to memory, itself or through a call.
struct Access {
  /// It reads memory that another block may write.
  bool ReadsGlobal = false;
  /// It reads what the function itself may have stored.
  bool ReadsNearby = false;
  bool Writes = false;
  /// A volatile or ordered read, a fence or a sleep.
  bool Polls = false;
  /// Each is an atomic operation that may give what was there before.
  /// \{
  bool Adds = false, Exchanges = false;
  /// \}

  void add(const Access &Other) {
    ReadsGlobal |= Other.ReadsGlobal;
    ReadsNearby |= Other.ReadsNearby;
    Writes |= Other.Writes;
    Polls |= Other.Polls;
    Adds |= Other.Adds;
    Exchanges |= Other.Exchanges;
  }
};

/// Numbers have 32 or 64 bits. A shorter one soon wraps round, as the index of
/// a ring does, so its arithmetic is \c Pure.
enum class Operation : uint8_t {
  /// Also a conversion that keeps a small number.
  Copy,
  Add,
  Subtract,
  Multiply,
  Halve,
  /// 1 for a negative number. A signed division by 2 adds it first.
  SignBit,
  Less,
  LessOrEqual,
  Equal,
  /// These three are for conditions.
  Not,
  And,
  Or,
  /// The condition, then the result if it holds, then the other.
  Select,
  /// The first input is the address.
  Load,
  /// The address, then what is added. Any further input is a guard.
  FetchAdd,
  /// Its results depend on its inputs alone.
  Pure,
  Other
};

struct Step {
  Operation Kind;
  std::vector<Variable> Results;
  std::vector<Operand> Inputs;
  Access Memory;
};

struct Block {
  std::vector<Step> Steps;
  std::vector<size_t> Successors;
  /// It chooses the successor. Of two, the first follows if it holds.
  std::optional<Variable> Condition;
};

/// It starts at the first block, and ends at any that has no successor.
using Function = std::vector<Block>;

/// What a call of \p F does to memory.
Access summarize(const Function &F);

/// The blocks that can be reached. Only a jump that closes a cycle goes back.
std::vector<size_t> reversePostOrder(const Function &F);

/// The cycles through one block. Every cycle of a function is in some loop.
struct Loop {
  /// In reverse post-order, so the header is first.
  std::vector<size_t> Blocks;
};

/// Nothing if the loops are too many to look at. Those that overlap cost the
/// square of their number.
std::optional<std::vector<Loop>> findLoops(const Function &F);

/// Why a loop of \p F may wait for another thread, or null if none can. The
/// reason continues the words "the kernel".
const char *findWait(const Function &F);

} // namespace launchcheck::flow

#endif // LAUNCHCHECK_TWIN_FLOW_H
