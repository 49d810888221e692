//===- Summary.h - What one file tells the others -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A summary has no pointer into an AST, so it can pass between processes. It
// lasts for one run of the tool, and is no stored format.
//
// A symbol is a mangled name. One that only its own file sees starts with ':'.
// A path leads into a value, and each of its steps ends in '/'. For example
// "1/*/block/" is a field of what a function's second argument points to.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SUMMARY_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SUMMARY_H

#include "Kernel/Footprint.h"
#include "Values/Arithmetic.h"
#include "launchcheck/Advice/Advice.h"
#include "launchcheck/Formats/Finding.h"
#include "launchcheck/Rules/Launch.h"
#include <array>

namespace launchcheck::summary {

/// A position in File::Nodes. The node at 0 is a value that is lost.
using NodeId = uint32_t;

/// A term. Each kind uses the members that its comment names.
struct Node {
  enum KindType : uint8_t {
    /// Detail is the Origin. The operand is what it was computed from.
    Unknown,
    /// Detail is the bits. An aggregate is all zeros.
    Constant,
    /// Detail is the operator or function.
    Binary,
    Math,
    Cast,
    Select,
    Pair,
    /// The first operand, with the second at the step in Text.
    Update,
    /// What unseen code may have changed, and otherwise is the operand. Detail
    /// says if a finding in its own file would take it to be the operand.
    Presumed,
    /// The part at the path in Text of the function's arguments, of the result
    /// of the call whose position is Detail, or of the globals by symbol. The
    /// operand stands in where the other files do not say.
    Parameter,
    Result,
    Global,
    /// A condition, and the ones before it. Detail says if it is incidental.
    Condition
  } Kind = Unknown;
  TermType Type = AggregateType;
  uint64_t Detail = 0;
  std::string Text;
  std::array<NodeId, 3> Operands = {};
  /// For an unknown.
  InputInfo Input{};

  auto fields() { return std::tie(Kind, Type, Detail, Text, Operands, Input); }
};

struct Function {
  std::string Symbol, DisplayName;
  /// Its callers may pass it anything, as for RootKind::Entry.
  bool IsEntry = false;
  /// Any number of files may define it alike.
  bool IsMerged = false;

  auto fields() { return std::tie(Symbol, DisplayName, IsEntry, IsMerged); }
};

/// Of a function or a global that no other file may define.
struct Definition {
  std::string Symbol;
  /// The result, the object that a constructor makes, or the initial value.
  NodeId Value = 0;
  bool IsMutable = false;
  Place Where;

  auto fields() { return std::tie(Symbol, Value, IsMutable, Where); }
};

struct Call {
  std::string Callee;
  NodeId Arguments = 0;
  /// Its path may keep an argument too large, whatever the input.
  bool HasLowerBound = false;
  /// The caller's own code or one of its lambdas makes it, or it resolves its
  /// pointer. Only then are the members below set.
  bool IsDirect = false;
  /// A position in File::Functions.
  uint32_t Caller = 0;
  NodeId Reached = 0;
  Place Where;
  /// The rules that a NOLINT comment covers there.
  RuleSet Silenced{};
  /// It gives a grid and a block to a function in another file.
  bool HandsOnLaunch = false;
  /// As for a visit.
  bool IsInKeptLambda = false;
  /// It repeats such a call, less all that the lambda's captures and arguments
  /// decide. A fault that remains is no mere remark.
  bool IsRepeat = false;

  auto fields() {
    return std::tie(Callee, Arguments, HasLowerBound, IsDirect, Caller, Reached,
                    Where, Silenced, HandsOnLaunch, IsInKeptLambda, IsRepeat);
  }
};

/// A visit that is not all constants, or needs an opt-in.
struct Visit {
  /// A position in File::Functions.
  uint32_t Root = 0;
  NodeId Reached = 0;
  std::array<NodeId, 3> Grid = {}, Block = {};
  NodeId Shared = 0;
  /// These are empty or 0 if they are not known.
  std::string Kernel;
  uint32_t LaunchBound = 0, Registers = 0;

  auto fields() {
    return std::tie(Root, Reached, Grid, Block, Shared, Kernel, LaunchBound,
                    Registers);
  }
};

struct File {
  std::vector<Node> Nodes;
  std::vector<Function> Functions;
  std::vector<Definition> Definitions;
  std::vector<Call> Calls;
  std::vector<Visit> Visits;
  /// The functions that it may call in a way that Calls lacks, the globals that
  /// it may write, and the kernels that it hands to unseen code.
  std::vector<std::string> Unaccounted;
  /// The most dynamic shared bytes that it allows each kernel.
  std::vector<std::pair<std::string, uint64_t>> OptIns;
  /// Those of the kernels that other files can launch.
  std::vector<std::pair<std::string, Footprint>> Footprints;
  /// The kernels that it launches, and does not define.
  std::vector<std::string> Launched;
  /// The identifier by which another file would name each symbol.
  std::vector<std::pair<std::string, std::string>> Identifiers;

  auto fields() {
    return std::tie(Nodes, Functions, Definitions, Calls, Visits, Unaccounted,
                    OptIns, Footprints, Launched, Identifiers);
  }
};

} // namespace launchcheck::summary

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_SUMMARY_H
