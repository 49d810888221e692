//===- Indices.cpp - The indices that a twin's PTX sees -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/TwinShape.h"
#include <utility>

using namespace launchcheck;
using namespace launchcheck::ptx;

std::optional<unsigned> ptx::indexReadAt(const Statement &S, size_t At) {
  if (!S.Tokens[At].IsFree || S.Tokens[At].Refers)
    return std::nullopt;
  return indexNamed(
      std::string(S.Tokens[At].Text).append(S.Tokens[At + 1].Text));
}

std::string ptx::indexRegister(unsigned Index) {
  std::string Name = indexName(Index).insert(1, OwnPrefix);
  std::replace(Name.begin(), Name.end(), '.', '_');
  return Name;
}

std::string ptx::shapeParameter() {
  return concat(".param .align ", alignof(TwinParameter), " .b8 ", OwnPrefix,
                "shape[", sizeof(TwinParameter), ']');
}

namespace {
class PrologueWriter final : public PrologueBuilder {
public:
  std::string write() {
    for (unsigned Index = 0; Index < IndexCount; ++Index)
      line(".reg .b32 ", indexRegister(Index));
    Text += "{\n";
    line(".reg .pred ", Test);
    std::array<Value, IndexCount> Indices = buildPrologue(*this);
    for (unsigned Index = 0; Index < IndexCount; ++Index)
      line("mov.u32 ", indexRegister(Index), ", ", name(Indices[Index]));
    return Text + "}\n";
  }

private:
  Value constant(unsigned Number) override {
    return define(32, "mov.u32", Number);
  }

  Value read(unsigned Index) override {
    return define(32, "mov.u32", indexName(Index));
  }

  Value load(size_t Offset, unsigned Bits) override {
    return define(Bits, concat("ld.param.u", Bits), '[', OwnPrefix, "shape+",
                  Offset, ']');
  }

  Value apply(Operation Kind, Value Left, Value Right) override {
    constexpr const char *Mnemonics[] = {
        "add.u", "sub.u", "mul.lo.u", "mul.hi.u", "shl.b", "shr.u", "and.b"};
    return define(Left.Bits, concat(Mnemonics[Kind], Left.Bits), name(Left),
                  ", ", name(Right));
  }

  Value convert(Value From) override {
    return From.Bits == 32 ? define(64, "cvt.u64.u32", name(From))
                           : define(32, "cvt.u32.u64", name(From));
  }

  void exitUnlessBelow(Value Position, Value Count) override {
    line("setp.ge.u", Count.Bits, ' ', Test, ", ", name(Position), ", ",
         name(Count));
    line('@', Test, " exit");
  }

  std::vector<Value> choose(Value Flag, const Branch &IfSet,
                            const Branch &IfClear) override {
    std::string Before = std::exchange(Text, "");
    std::vector<Value> Usual = IfSet();
    std::string SetCode = std::exchange(Text, std::move(Before));
    std::string Clear = concat(OwnPrefix, "clear", Flag.Id),
                Done = concat(OwnPrefix, "done", Flag.Id);
    line("setp.ne.u32 ", Test, ", ", name(Flag), ", 0");
    // With no code of its own, the first way costs only one branch.
    if (!SetCode.empty())
      line("@!", Test, " bra.uni ", Clear);
    Text += SetCode;
    for (Value &Each : Usual)
      Each = define(32, "mov.u32", name(Each));
    line(SetCode.empty() ? concat('@', Test, ' ') : "", "bra.uni ", Done);
    Text += Clear + ":\n";
    std::vector<Value> Others = IfClear();
    for (size_t I = 0; I < Usual.size(); ++I)
      line("mov.u32 ", name(Usual[I]), ", ", name(Others[I]));
    Text += Done + ":\n";
    return Usual;
  }

  static std::string name(Value V) { return concat('%', OwnPrefix, 'v', V.Id); }

  template <typename... Ts>
  Value define(unsigned Bits, std::string_view Mnemonic, const Ts &...Inputs) {
    Value New{Count++, Bits};
    line(".reg .b", Bits, ' ', name(New));
    line(Mnemonic, ' ', name(New), ", ", Inputs...);
    return New;
  }

  template <typename... Ts> void line(const Ts &...Parts) {
    Text += concat(Parts..., ";\n");
  }

  const std::string Test = concat('%', OwnPrefix, "test");
  std::string Text;
  size_t Count = 0;
};
} // namespace

std::string ptx::writePrologue() { return PrologueWriter().write(); }
