//===- Describe.cpp - PTX for the judge of waits --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Registers are known by name alone, whichever braces declare them.
//
//===----------------------------------------------------------------------===//

#include "Describe.h"
#include "Indices.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Twin/Meaning.h"

using namespace launchcheck;
using namespace launchcheck::ptx;
using flow::Operation;

ControlFlow ptx::findBlocks(const Function &F) {
  const std::vector<Statement> &Body = F.Body;
  std::vector<size_t> Starts, BlockOf;
  for (size_t I = 0; I < Body.size(); ++I) {
    if (!I || Body[I].Kind == Statement::Label || Body[I - 1].isJump())
      Starts.push_back(I);
    BlockOf.push_back(Starts.size() - 1);
  }
  size_t End = Starts.size();
  Starts.push_back(Body.size());
  flow::Function Blocks(Starts.size());
  for (size_t At = 0; At < End; ++At) {
    const Statement &Last = Body[Starts[At + 1] - 1];
    std::vector<size_t> &Successors = Blocks[At].Successors;
    for (size_t Target : Last.Targets)
      Successors.push_back(BlockOf[Target]);
    if (Last.isJump() && Last.Targets.empty())
      Successors.push_back(End);
    if (!Last.isJump() || Last.isGuarded())
      Successors.push_back(At + 1);
  }
  return {std::move(Blocks), std::move(Starts)};
}

namespace {
class Describer {
public:
  explicit Describer(const CalleeAccesses &Callees) : Callees(Callees) {}

  void describe(const Statement &S, flow::Block &Into) {
    Steps = &Into.Steps;
    if (S.isJump())
      return describeJump(S, Into);
    if (!S.isGuarded() && describeArithmetic(S))
      return;
    flow::Step &Step = addOpaque(S);
    if (S.opcode() == "call") {
      auto It = Callees.find(S.callee().Refers);
      Step.Memory = It == Callees.end()
                        ? accessOfDriversFunction(S.callee().Text)
                        : It->second;
      return;
    }
    Step.Memory = accessOfInstruction(S.mnemonic());
    Step.Kind = Step.Memory.ReadsGlobal   ? describeRead(S, Step)
                : Step.Memory.ReadsNearby ? Operation::Other
                : isPure(S)               ? Operation::Pure
                                          : Operation::Other;
  }

private:
  using Value = flow::Operand;

  flow::Variable variable(std::string_view Name) {
    auto [It, IsNew] = Variables.try_emplace(Name, Count);
    Count += IsNew;
    return It->second;
  }

  Value valueOf(const ParsedOperand &O) {
    return O.Name.empty() ? Value::constant(*O.Number)
                          : Value{variable(O.Name)};
  }

  Value add(Operation Kind, std::vector<Value> Inputs) {
    Steps->push_back({Kind, {Count}, std::move(Inputs)});
    return {Count++};
  }

  flow::Step &addOpaque(const Statement &S) {
    flow::Step &Step = Steps->emplace_back(flow::Step{Operation::Other});
    auto [Results, Inputs] = S.names();
    for (std::string_view Name : Results)
      Step.Results.push_back(variable(Name));
    for (std::string_view Name : Inputs)
      Step.Inputs.push_back({variable(Name)});
    // A guard may keep the old results.
    if (S.isGuarded())
      for (flow::Variable Kept : Step.Results)
        Step.Inputs.push_back({Kept});
    return Step;
  }

  void describeJump(const Statement &S, flow::Block &Into) {
    if (S.opcode() == "brx") {
      addOpaque(S).Results = {Count};
      Into.Condition = Count++;
    } else if (S.isGuarded()) {
      Value Guard{variable(S.Tokens[S.Opcode - 1].Text)};
      Into.Condition =
          (S.Tokens[1].is("!") ? add(Operation::Not, {Guard}) : Guard).Name;
    }
  }

  /// A clock changes by itself, and so does what other threads give.
  static bool isPure(const Statement &S) {
    for (size_t At = 0; At < S.Tokens.size(); ++At)
      if (S.Tokens[At].IsFree && !S.Tokens[At].Refers && !indexReadAt(S, At))
        return false;
    return !isOneOf(S.opcode(), "activemask bar barrier elect match mbarrier "
                                "redux shfl vote");
  }

  Operation describeRead(const Statement &S, flow::Step &Step) {
    std::vector<ParsedOperand> All = S.operands();
    bool IsLoad = isOneOf(S.opcode(), "ld ldu");
    bool IsDraw = S.opcode() == "atom" && S.has(".add") &&
                  S.type().isInteger() && All.size() == 3 && isPlain(All[2]);
    if ((!IsLoad && !IsDraw) || All.size() < 2 || All[1].Name.empty())
      return Operation::Other;
    std::vector<Value> First = {valueOf(All[1])};
    if (IsDraw)
      First.push_back(valueOf(All[2]));
    Step.Inputs.insert(Step.Inputs.begin(), First.begin(), First.end());
    return IsLoad ? Operation::Load : Operation::FetchAdd;
  }

  static bool isPlain(const ParsedOperand &O) {
    return !O.IsAddress && O.Name.empty() == O.Number.has_value();
  }

  bool describeArithmetic(const Statement &S) {
    std::vector<ParsedOperand> All = S.operands();
    if (All.size() < 2 || All[0].Name.empty() || S.has(".cc") ||
        S.has(".sat") || (S.has(".hi") && S.opcode() != "setp") ||
        !std::all_of(All.begin(), All.end(), isPlain) || !isPure(S))
      return false;
    std::vector<Value> In;
    for (size_t I = 1; I < All.size(); ++I)
      In.push_back(valueOf(All[I]));
    auto IsLong = [](Type T) { return T.isInteger() && T.Bits >= 32; };
    std::optional<Value> Result;
    if (S.has(".pred"))
      Result = computeCondition(S.opcode(), In);
    else if (IsLong(S.type()) && (S.opcode() != "cvt" || IsLong(S.type(1))))
      Result = S.opcode() == "setp" ? compare(S, In) : computeNumber(S, In);
    if (Result)
      Steps->push_back({Operation::Copy, {variable(All[0].Name)}, {*Result}});
    return Result.has_value();
  }

  std::optional<Value> computeCondition(std::string_view Opcode,
                                        const std::vector<Value> &In) {
    if (Opcode == "not" && In.size() == 1)
      return add(Operation::Not, In);
    if (isOneOf(Opcode, "and or") && In.size() == 2)
      return add(Opcode == "and" ? Operation::And : Operation::Or, In);
    return std::nullopt;
  }

  std::optional<Value> compare(const Statement &S, std::vector<Value> In) {
    std::string_view Test = S.Tokens[S.Opcode + 1].Text;
    if (In.size() != 2)
      return std::nullopt;
    if (isOneOf(Test, ".eq .ne")) {
      Value Equal = add(Operation::Equal, In);
      return Test == ".eq" ? Equal : add(Operation::Not, {Equal});
    }
    if (isOneOf(Test, ".gt .ge .hi .hs"))
      std::swap(In[0], In[1]);
    return add(isOneOf(Test, ".lt .lo .gt .hi") ? Operation::Less
                                                : Operation::LessOrEqual,
               In);
  }

  std::optional<Value> computeNumber(const Statement &S,
                                     const std::vector<Value> &In) {
    std::string_view Opcode = S.opcode();
    if (In.size() == 1 && isOneOf(Opcode, "mov cvt cvta"))
      return In[0];
    if (In.size() == 1 && isOneOf(Opcode, "neg not"))
      return add(Operation::Subtract,
                 {Value::constant(Opcode == "neg" ? 0 : -1), In[0]});
    if (In.size() == 3 && Opcode == "selp")
      return add(Operation::Select, {In[2], In[0], In[1]});
    if (In.size() == 3 && Opcode == "mad")
      return add(Operation::Add,
                 {add(Operation::Multiply, {In[0], In[1]}), In[2]});
    if (In.size() != 2)
      return std::nullopt;
    if (isOneOf(Opcode, "add sub"))
      return add(Opcode == "add" ? Operation::Add : Operation::Subtract, In);
    if (Opcode == "mul")
      return add(Operation::Multiply, In);
    uint64_t By = In[1].Value;
    if (Opcode == "shl" && By && By < 32)
      return add(Operation::Multiply, {In[0], Value::constant(1LL << By)});
    if ((Opcode == "shr" && By == 1) || (Opcode == "div" && By == 2))
      return add(Operation::Halve, {In[0]});
    if (Opcode == "shr" && S.type().Kind != 's' && By == S.type().Bits - 1)
      return add(Operation::SignBit, {In[0]});
    return std::nullopt;
  }

  const CalleeAccesses &Callees;
  std::unordered_map<std::string_view, flow::Variable> Variables;
  flow::Variable Count = 0;
  std::vector<flow::Step> *Steps = nullptr;
};
} // namespace

flow::Function ptx::describe(const Function &F, const CalleeAccesses &Callees) {
  ControlFlow Flow = findBlocks(F);
  Describer Writer(Callees);
  for (size_t At = 0; At < Flow.Blocks.size(); ++At)
    Flow.forEachInstruction(F, At, [&](const Statement &S) {
      Writer.describe(S, Flow.Blocks[At]);
    });
  return std::move(Flow.Blocks);
}
