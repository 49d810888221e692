//===- Indices.cpp - The indices that a twin's PTX sees -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rules/TwinShape.h has the formulas.
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/TwinShape.h"

using namespace launchcheck;
using namespace launchcheck::ptx;

static constexpr std::string_view Registers[] = {"%tid", "%ntid", "%ctaid",
                                                 "%nctaid"},
                                  Axes[] = {".x", ".y", ".z"};

std::optional<unsigned> ptx::indexReadAt(const Statement &S, size_t At) {
  if (!S.Tokens[At].IsFree || S.Tokens[At].Refers)
    return std::nullopt;
  for (unsigned Index = 0; Index < IndexCount; ++Index)
    if (S.Tokens[At].is(Registers[Index / 3]) &&
        S.Tokens[At + 1].is(Axes[Index % 3]))
      return Index;
  return std::nullopt;
}

std::string ptx::indexRegister(unsigned Index) {
  return concat('%', OwnPrefix, Registers[Index / 3].substr(1), '_',
                Axes[Index % 3].substr(1));
}

std::string ptx::shapeParameter() {
  return concat(".param .align ", alignof(TwinParameter), " .b8 ", OwnPrefix,
                "shape[", sizeof(TwinParameter), ']');
}

namespace {
/// In its text, '#' stands for the start of a register of the twin's own.
class PrologueWriter {
public:
  std::string write() {
    for (unsigned Index = 0; Index < IndexCount; ++Index)
      line(".reg .b32 ", indexRegister(Index));
    Text += "{\n";
    line(".reg .pred #p");
    line(".reg .b32 #a, #b, #c, #thread, #block, #row, #part");
    line(".reg .b64 #A, #B, #Block, #Row");
    loadSize("#ntid_x", offsetof(TwinParameter, BlockX));
    loadSize("#ntid_y", offsetof(TwinParameter, BlockY));
    load("#ntid_z", offsetof(TwinParameter, BlockZ));
    loadSize("#nctaid_x", offsetof(TwinParameter, GridX));
    loadSize("#nctaid_y", offsetof(TwinParameter, GridY));
    load("#nctaid_z", offsetof(TwinParameter, GridZ));
    line("mov.u32 #thread, %tid.x");
    line("mov.u32 #block, %ctaid.x");
    // The quick formulas come first, so that they need not wait for the branch.
    writeQuick();
    loadQuick("#a", offsetof(QuickIndices, Apply));
    line("setp.ne.u32 #p, #a, 0");
    line("@#p bra.uni ", OwnPrefix, "ready");
    writeGeneral();
    Text += concat(OwnPrefix, "ready:\n}\n");
    return Text;
  }

private:
  void writeQuick() {
    loadQuick("#a", offsetof(QuickIndices, MaskX));
    line("and.b32 #tid_x, #thread, #a");
    loadQuick("#a", offsetof(QuickIndices, ShiftY));
    loadQuick("#b", offsetof(QuickIndices, MaskY));
    line("shr.u32 #a, #thread, #a");
    line("and.b32 #tid_y, #a, #b");
    loadQuick("#a", offsetof(QuickIndices, ShiftZ));
    line("shr.u32 #tid_z, #thread, #a");
    line("add.u32 #c, #block, 1");
    loadQuick("#a", offsetof(QuickIndices, ToRow));
    line("mul.hi.u32 #row, #c, #a");
    loadQuick("#a", offsetof(QuickIndices, ToPlane));
    line("mul.hi.u32 #ctaid_z, #c, #a");
    loadQuick("#a", offsetof(QuickIndices, MinusGridX));
    line("mad.lo.u32 #ctaid_x, #row, #a, #block");
    loadQuick("#a", offsetof(QuickIndices, MinusGridY));
    line("mad.lo.u32 #ctaid_y, #ctaid_z, #a, #row");
  }

  void writeGeneral() {
    load("#a", offsetof(TwinParameter, Wide));
    line("setp.ne.u32 #p, #a, 0");
    line("@#p bra.uni ", OwnPrefix, "wide");
    divide("#block", offsetof(TwinParameter, GridX), "#row", "#ctaid_x");
    divide("#row", offsetof(TwinParameter, GridY), "#ctaid_z", "#ctaid_y");
    line("bra.uni ", OwnPrefix, "threads");
    Text += concat(OwnPrefix, "wide:\n");
    writeWide();
    Text += concat(OwnPrefix, "threads:\n");
    divide("#thread", offsetof(TwinParameter, BlockX), "#row", "#tid_x");
    divide("#row", offsetof(TwinParameter, BlockY), "#tid_z", "#tid_y");
  }

  void writeWide() {
    line("mov.u32 #a, %ctaid.z");
    line("mov.u32 #b, %nctaid.y");
    line("mov.u32 #c, %ctaid.y");
    line("mad.lo.u32 #a, #a, #b, #c");
    line("mov.u32 #b, %nctaid.x");
    line("cvt.u64.u32 #Row, #block");
    line("mad.wide.u32 #Row, #a, #b, #Row");
    load("#A", offsetof(TwinParameter, UsedBlocks), 64);
    line("setp.ge.u64 #p, #Row, #A");
    line("@#p exit");
    divideWide("#Row", offsetof(TwinParameter, Parts), "#Block", "#part");
    line("mov.u32 #a, %ntid.x");
    line("mad.lo.u32 #thread, #part, #a, #thread");
    load("#a", offsetof(TwinParameter, Threads));
    line("setp.ge.u32 #p, #thread, #a");
    line("@#p exit");
    divideWide("#Block", offsetof(TwinParameter, GridX), "#Row", "#ctaid_x");
    divideWide("#Row", offsetof(TwinParameter, GridY), "#Block", "#ctaid_y");
    line("cvt.u32.u64 #ctaid_z, #Block");
  }

  /// Divides \p N by the Divisor at \p Offset.
  void divide(const char *N, size_t Offset, const char *Quotient,
              const char *Remainder) {
    line("shl.b32 #a, ", N, ", 1");
    load("#b", Offset + offsetof(Divisor, NarrowMultiplier));
    line("mul.hi.u32 #a, #a, #b");
    load("#b", Offset + offsetof(Divisor, Shift));
    line("shr.u32 ", Quotient, ", #a, #b");
    loadSize("#b", Offset);
    line("mul.lo.u32 #a, ", Quotient, ", #b");
    line("sub.u32 ", Remainder, ", ", N, ", #a");
  }

  /// The same, where only the remainder has 32 bits.
  void divideWide(const char *N, size_t Offset, const char *Quotient,
                  const char *Remainder) {
    line("shl.b64 #A, ", N, ", 1");
    load("#B", Offset + offsetof(Divisor, Multiplier), 64);
    line("mul.hi.u64 #A, #A, #B");
    load("#b", Offset + offsetof(Divisor, Shift));
    line("shr.u64 ", Quotient, ", #A, #b");
    line("cvt.u32.u64 #a, ", Quotient);
    loadSize("#b", Offset);
    line("mul.lo.u32 #a, #a, #b");
    line("cvt.u32.u64 #c, ", N);
    line("sub.u32 ", Remainder, ", #c, #a");
  }

  void load(const char *To, size_t Offset, unsigned Bits = 32) {
    line("ld.param.u", Bits, ' ', To, ", [", OwnPrefix, "shape+", Offset, ']');
  }
  void loadQuick(const char *To, size_t Offset) {
    load(To, offsetof(TwinParameter, Quick) + Offset);
  }
  void loadSize(const char *To, size_t OfDivisor) {
    load(To, OfDivisor + offsetof(Divisor, Value));
  }

  template <typename... Ts> void line(const Ts &...Parts) {
    for (char C : concat(Parts..., ";\n")) {
      if (C == '#')
        Text.append("%").append(OwnPrefix);
      else
        Text += C;
    }
  }

  std::string Text;
};
} // namespace

std::string ptx::writePrologue() { return PrologueWriter().write(); }
