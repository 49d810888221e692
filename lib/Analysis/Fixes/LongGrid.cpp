//===- LongGrid.cpp - Fixes for a grid axis that is too long --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Fixers.h"
#include "Fixes/Strides.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

static constexpr StringRef AxisNames[] = {"x", "y", "z"};

static SmallVector<int, 2> axesIn(AxisSet Axes) {
  SmallVector<int, 2> All;
  // Blocks start in the order of x, then y, then z.
  for (int Axis : {2, 1})
    if (Axes & 1 << Axis)
      All.push_back(Axis);
  return All;
}

std::string launchcheck::capGrid(FixBuilder &Fix, const KernelGroup &Group,
                                 AxisSet Axes) {
  for (const FunctionDecl *Kernel : Group.Kernels)
    for (int Axis : axesIn(Axes))
      if (!stridesOver(Fix, Kernel, Axis))
        Fix.refuse(quoted(Kernel) +
                   " has no plain loop that steps by the grid");
  for (const WrittenLaunch *Each : Group.Launches) {
    LaunchRewriter Launch(Fix, *Each);
    std::array<std::string, 3> Sizes = Launch.fieldsOf(Operand::Grid);
    for (int Axis : axesIn(Axes))
      Sizes[Axis] = atMostLimit(Sizes[Axis], Fix.File, Launch.file());
    Launch.setGrid("dim3(" + llvm::join(Sizes, ", ") + ")");
    Launch.finish();
  }
  return "the grid is capped, since the kernel strides over it";
}

namespace {
/// Gives a kernel the parameters from which it sees the whole grid.
class KernelRewriter {
public:
  KernelRewriter(FixBuilder &Fix, const KernelGroup &Group, AxisSet Axes)
      : Fix(Fix), Kernel(Group.pattern()) {
    IndexSet Watched = 0;
    for (int Axis : axesIn(Axes))
      Watched |= gridIndices(Axis);
    Reads = findShapeReads(Fix, Group.Kernels.getArrayRef(), Watched);
    if (Reads.all()) {
      HasDefaults = checkOtherUses(Fix, Group, /*AllowsLaunches=*/true);
      for (const FunctionDecl *Each : Group.Kernels)
        checkRoom(Each);
    }
  }

  /// In the order of the parameters.
  SmallVector<unsigned, 4> indices() const {
    SmallVector<unsigned, 4> All;
    for (unsigned Index :
         {BlockIdx + 1, GridDim + 1, BlockIdx + 2, GridDim + 2})
      if (Reads.all() & 1 << Index)
        All.push_back(Index);
    return All;
  }

  void rewrite() {
    if (Fix.isRefused() || !Reads.all())
      return;
    SmallVector<std::string, 4> Parameters;
    std::array<std::string, IndexCount> Values;
    for (unsigned Index : indices()) {
      bool IsTotal = Index >= GridDim && !HasDefaults;
      std::string Name = freshName(Index < GridDim ? "first"
                                   : IsTotal       ? "total"
                                                   : "other",
                                   Index);
      Parameters.push_back("unsigned " + Name);
      Values[Index] = IsTotal ? Name : indexText(Index) + " + " + Name;
    }
    for (const FunctionDecl *Declaration : Kernel->redecls())
      addParameters(Declaration, Parameters);
    for (unsigned Variable : {BlockIdx, GridDim})
      if (Reads.Hidden & 7 << Variable)
        shadow(Variable, Values);
      else
        for (unsigned Index : {Variable + 1, Variable + 2})
          replaceReads(Index, Values[Index]);
  }

  /// Other launches go on as they are, so each parameter is 0 for them.
  bool HasDefaults = false;

private:
  std::string freshName(StringRef Role, unsigned Index) const {
    return Fix.freshName(Role, AxisNames[Index % 3], Kernel);
  }

  void checkRoom(const FunctionDecl *Instance) {
    constexpr int64_t PortableBytes = 4096, Added = 4 * sizeof(uint32_t);
    CharUnits Bytes;
    for (const ParmVarDecl *Each : Instance->parameters())
      Bytes = Bytes.alignTo(Fix.File.AST.getTypeAlignInChars(Each->getType())) +
              Fix.File.AST.getTypeSizeInChars(Each->getType());
    if (Bytes.getQuantity() + Added > PortableBytes)
      Fix.refuse("the parameters of " + quoted(Kernel) +
                 " leave no room for more");
    if (llvm::any_of(Kernel->parameters(), [](const ParmVarDecl *Each) {
          return Each->isParameterPack();
        }))
      Fix.refuse(quoted(Kernel) + " has a parameter pack");
  }

  void addParameters(const FunctionDecl *Declaration,
                     ArrayRef<std::string> Parameters) {
    FunctionTypeLoc Type = Declaration->getFunctionTypeLoc();
    if (!Type || Type.getRParenLoc().isMacroID() ||
        Type.getLParenLoc().isMacroID()) {
      Fix.refuse("a macro or a type name declares " + quoted(Kernel));
      return;
    }
    Span Whole = Fix.span(Type.getParensRange());
    Tokens List = Fix.File.Text.in(Whole);
    if (Fix.isRefused())
      return;
    if (hasDirective(List))
      Fix.refuse("the parameters of " + quoted(Kernel) + " vary");
    const RawToken &Last = List.drop_back().back();
    Span End{Whole.File, Last.end(), Last.end()};
    std::string Separator = ", ", Text;
    // A list that has a line for each parameter keeps that.
    if (!Declaration->param_empty())
      if (std::optional<Span> Own =
              Fix.find(Declaration->parameters().back()->getSourceRange());
          Own && Fix.startsLine(*Own))
        Separator =
            concat(',', Fix.lineEnd(*Own).str(), Fix.indentationAt(*Own).str());
    for (const std::string &Each : Parameters)
      Text +=
          concat(Text.empty() && Declaration->param_empty() ? "" : Separator,
                 Each, HasDefaults && Declaration->isFirstDecl() ? " = 0" : "");
    if (Declaration->param_empty() && Last.Text == "void")
      End.Begin = Last.Offset;
    // A comment on the last parameter stays beside it.
    StringRef Rest = Fix.text({Whole.File, End.End, Whole.End - 1});
    if (StringRef Comment = Rest.split('\n').first.rtrim();
        !Comment.empty() && contains(Separator, "\n")) {
      Fix.replace(End, ",");
      End.Begin = End.End += Comment.size();
      Text.erase(0, 1);
    }
    Fix.replace(End, Text);
  }

  void declare(const Twine &Statement) {
    const RawToken &First = Fix.File.Text.in(Reads.Body)[1];
    Span Brace{Reads.Body.File, Reads.Body.Begin, Reads.Body.Begin + 1};
    if (!First.StartsLine) {
      Fix.insertAfter(Brace, " " + Statement);
      return;
    }
    StringRef Rest = Fix.text({Brace.File, Brace.End, First.Offset})
                         .split('\n')
                         .first.rtrim();
    if (Rest.ltrim().starts_with("//"))
      Brace.End += Rest.size();
    std::string Margin =
        First.Text == "#"
            ? (Fix.indentationAt({Brace.File, Reads.Body.End - 1}) +
               Fix.indentationStep(Brace))
                  .str()
            : Fix.indentationAt({Brace.File, First.Offset}).str();
    Fix.insertAfter(Brace, Fix.lineEnd(Brace) + Margin + Statement);
  }

  /// A variable of the same name also serves the macros that the body expands.
  void shadow(unsigned Variable, ArrayRef<std::string> Values) {
    std::array<std::string, 3> Fields;
    for (auto [Axis, Field] : llvm::enumerate(Fields)) {
      Field = Values[Variable + Axis];
      if (Field.empty())
        Field = indexText(Variable + Axis);
      if (startsWith(Field, indexVariable(Variable)))
        Field.insert(0, "::");
    }
    declare(concat("const ", Variable == BlockIdx ? "uint3 " : "dim3 ",
                   indexVariable(Variable).str(), " = {",
                   llvm::join(Fields, ", "), "};"));
  }

  void replaceReads(unsigned Index, std::string Value) {
    SmallVector<const RawToken *> Places;
    for (auto [Name, Read] : Reads.Plain)
      if (Read == Index)
        Places.push_back(Name);
    if (Places.size() > 1 && contains(Value, "+")) {
      std::string Name = freshName(Index < GridDim ? "block" : "blocks", Index);
      declare("const unsigned " + Name + " = " + Value + ";");
      Value = Name;
    }
    for (const RawToken *Name : Places) {
      bool StandsAlone =
          (Name[-1].isOneOf({"=", "["}) && Name[3].isOneOf({";", "]", ","})) ||
          (Name[-1].Text == "(" && Name[3].Text == ")" &&
           !Fix.File.AST.Idents.get(Name[-2].Text).hadMacroDefinition());
      Fix.replace({Reads.Body.File, Name->Offset, Name[2].end()},
                  StandsAlone || !contains(Value, "+") ? Value
                                                       : "(" + Value + ")");
    }
  }

  FixBuilder &Fix;
  const FunctionDecl *Kernel;
  ShapeReads Reads;
};
} // namespace

std::string launchcheck::launchInParts(FixBuilder &Fix,
                                       const KernelGroup &Group, AxisSet Axes) {
  KernelRewriter Kernel(Fix, Group, Axes);
  Kernel.rewrite();
  for (const WrittenLaunch *Each : Group.Launches) {
    LaunchRewriter Launch(Fix, *Each);
    Launch.evaluateOnce(/*Repeats=*/true);
    const std::array<std::string, 3> Whole = Launch.fieldsOf(Operand::Grid);
    std::array<std::string, 3> Part = Whole, First;
    for (int Axis : axesIn(Axes)) {
      const std::string &Start = First[Axis] =
          Launch.freshName("first", AxisNames[Axis]);
      const std::string &Count = Part[Axis] =
          Launch.freshName("count", AxisNames[Axis]);
      Launch.open(concat("for (unsigned ", Start, " = 0, ", Count, "; ", Start,
                         " < ", Whole[Axis], "; ", Start, " += ", Count, ")"));
      Launch.addLine(
          Count + " = " +
          atMostLimit(Whole[Axis] + " - " + Start, Fix.File, Launch.file()) +
          ";");
    }
    Launch.setGrid("dim3(" + llvm::join(Part, ", ") + ")");
    SmallVector<std::string, 4> Arguments;
    for (unsigned Index : Kernel.indices())
      Arguments.push_back(Index < GridDim ? First[Index % 3]
                          : Kernel.HasDefaults
                              ? Whole[Index % 3] + " - " + Part[Index % 3]
                              : Whole[Index % 3]);
    if (!Arguments.empty())
      Launch.addArguments(llvm::join(Arguments, ", "));
    Launch.finish();
  }
  return "the kernel is launched in parts";
}
