//===- Import.cpp - The nodes of summaries, as terms ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/Import.h"
#include "Values/ForFindings.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace launchcheck;
using llvm::StringRef;
using summary::Node;
using summary::NodeId;

/// These end the functions that call each other across files.
static constexpr unsigned MostNesting = 1024;
static constexpr size_t MostScopes = 256;

Importer::Scope &Importer::enter(const summary::File *File, Parts Arguments,
                                 NodeId Reached) {
  Scope &New = Scopes.emplace_back();
  New.File = File;
  New.Arguments = std::move(Arguments);
  New.Reached = Reached;
  return New;
}

Parts Importer::partsOf(Scope &S, NodeId Id) {
  return [this, &S, Id](StringRef Path, TermType Type) {
    return part(S, Id, Path, Type);
  };
}

Parts Importer::follow(const CallChain &Chain) {
  Parts Arguments;
  for (InFile<summary::Call> Call : llvm::reverse(Chain)) {
    Scope &Caller = enter(Call.File, Arguments, Call->Reached);
    Caller.IsOutermostCaller = !Arguments;
    Arguments = partsOf(Caller, Call->Arguments);
  }
  return Arguments;
}

std::vector<Importer::Condition> Importer::conditions() {
  std::vector<Condition> All;
  llvm::SaveAndRestore Entered(InCondition, true);
  for (size_t I = 0, End = Scopes.size(); I != End; ++I) {
    Scope &S = Scopes[I];
    llvm::SmallVector<const Node *> Conditions;
    for (NodeId Id = S.Reached; Id; Id = Conditions.back()->Operands[1])
      Conditions.push_back(&S.File->Nodes[Id]);
    for (const Node *Each : llvm::reverse(Conditions))
      All.push_back(
          {part(S, Each->Operands[0], "", BoolType), Each->Detail != 0});
  }
  return All;
}

Parts Importer::valueOf(StringRef Symbol, Parts Arguments) {
  std::optional<InFile<summary::Definition>> Only =
      Scopes.size() < MostScopes ? Others.definitionOf(Symbol) : std::nullopt;
  return Only ? partsOf(enter(Only->File, std::move(Arguments)), (*Only)->Value)
              : nullptr;
}

/// Null if the other files do not say.
const Term *Importer::resolve(Scope &S, const Node &N, StringRef Path,
                              TermType Type) {
  std::string Whole = N.Text + Path.str();
  if (N.Kind == Node::Parameter)
    return S.Arguments ? S.Arguments(Whole, Type) : nullptr;
  // Conditions call much that has nothing to do with sizes, and each question
  // costs the parse of more files.
  llvm::SaveAndRestore Unasked(Others.IsClosed, Others.IsClosed || InCondition);
  if (N.Kind == Node::Global) {
    auto [Symbol, Within] = StringRef(Whole).split('/');
    Parts Value = valueOf(Symbol, nullptr);
    return Value ? Value(Within, Type) : nullptr;
  }
  const summary::Call &Call = S.File->Calls[N.Detail];
  Parts &Result = S.Results[N.Detail];
  if (!Result)
    Result = valueOf(Call.Callee, partsOf(S, Call.Arguments));
  const Term *Value = Result ? Result(Whole, Type) : nullptr;
  // A witness may choose an answer that it cannot compute.
  return Value && !Value->isLost() ? Value : nullptr;
}

const Term *Importer::convert(Scope &S, const Node &N, StringRef Path,
                              TermType Type) {
  auto Operand = [&](unsigned Position) {
    return value(S, N.Operands[Position]);
  };
  auto PartOfOperand = [&](unsigned Position) {
    return part(S, N.Operands[Position], Path, Type);
  };
  switch (N.Kind) {
  case Node::Unknown:
    return Terms.imported(Type, Origin(N.Detail),
                          N.Operands[0] ? Operand(0) : nullptr, N.Input);
  case Node::Constant:
    return (Path.empty() ? N.Type == Type : !Path.contains('*'))
               ? Terms.constant(N.Detail, Type)
               : Terms.lost(Type);
  case Node::Update:
    return PartOfOperand(Path.consume_front(N.Text));
  case Node::Select: {
    const Term *Condition = Operand(0), *First = PartOfOperand(1);
    return Terms.select(Condition, First, PartOfOperand(2));
  }
  case Node::Presumed: {
    const Term *Value = PartOfOperand(0);
    if (TrustsPresumptions)
      return Value;
    // No call on the way can have changed what the outermost caller presumes.
    bool IsInput =
        S.IsOutermostCaller && N.Detail &&
        llvm::all_of(ForFindings::unknownsOf(Value), [](const Term *U) {
          return U->is(Origin::Input) || U->isLost();
        });
    return Terms.presuming(
        Terms.unknown(Type, IsInput ? Origin::Input : Origin::Opaque),
        Presumed(Value));
  }
  case Node::Parameter:
  case Node::Result:
  case Node::Global: {
    if (const Term *Value = resolve(S, N, Path, Type)) {
      IsInformed |= N.Kind != Node::Parameter;
      return Value;
    }
    const Term *StandIn = PartOfOperand(0);
    if (N.Kind == Node::Parameter && !S.Arguments)
      Open.insert(StandIn);
    return StandIn;
  }
  default:
    break;
  }
  if (!Path.empty() || N.Type != Type)
    return Terms.lost(Type);
  const Term *First = Operand(0);
  switch (N.Kind) {
  case Node::Binary:
    return Terms.binary(clang::BinaryOperatorKind(N.Detail), First, Operand(1));
  case Node::Math:
    return Terms.math(MathFunction(N.Detail), First);
  case Node::Cast:
    return Terms.convert(First, Type);
  case Node::Pair:
    return Terms.pair(First, N.Operands[1] ? Operand(1) : nullptr);
  default:
    llvm_unreachable("not the node of a value");
  }
}

const Term *Importer::part(Scope &S, NodeId Id, StringRef Path, TermType Type) {
  std::tuple Key(Id, Path.str(), Type.id());
  if (auto It = S.Known.find(Key); It != S.Known.end())
    return It->second;
  llvm::SaveAndRestore Nested(Nesting, Nesting + 1);
  const Term *Value = Nesting < MostNesting
                          ? convert(S, S.File->Nodes[Id], Path, Type)
                          : Terms.lost(Type);
  // Two files may declare one name with different types.
  return S.Known[Key] = Value->type() == Type ? Value : Terms.lost(Type);
}
