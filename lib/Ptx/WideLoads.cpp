//===- WideLoads.cpp - Loads of constants that are not aligned ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WideLoads.h"
#include "Indices.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;
using namespace launchcheck::ptx;

bool ptx::isPlainLoad(const Statement &S) {
  if (S.opcode() != "ld" || !S.type().Kind)
    return false;
  std::vector<ParsedOperand> All = S.operands();
  return All.size() == 2 && All[1].IsAddress && !All[1].Name.empty();
}

unsigned WideLoad::alignmentOf(const Statement &S) {
  size_t Count = S.names().Results.size(), Bytes = Count * S.type().Bits / 8;
  return Count > 1 || Bytes > 4 ? Bytes : 0;
}

/// In its text, '#' stands for the start of a name of the twin's own.
std::string WideLoad::write(std::string_view Whole) const {
  std::string Part;
  for (std::string_view Word : splitList(Mnemonic, '.'))
    if (!isOneOf(Word, "v2 v4 v8"))
      Part += concat(Part.empty() ? "" : ".", Word);
  unsigned Bytes = Original.type().Bits / 8, Offset = 0;
  if (Bytes == 8)
    Part.replace(Part.rfind('.'), Part.npos, ".b32");
  auto Load = [&](std::string_view To, unsigned At) {
    return concat(Guard, Part, ' ', To, ", [%#from+", At, "];\n");
  };
  std::string Parts;
  for (std::string_view Element : Original.names().Results) {
    if (Element != "_" && Bytes < 8)
      Parts += Load(Element, Offset);
    else if (Element != "_")
      Parts += concat(Load("%#low", Offset), Load("%#high", Offset + 4), Guard,
                      "mov.b64 ", Element, ", {%#low, %#high};\n");
    Offset += Bytes;
  }
  std::string Code = "{\n.reg .b64 %#from, %#rest;\n"
                     ".reg .b32 %#low, %#high;\n"
                     ".reg .pred %#odd;\n";
  Code += concat("mov.u64 %#from, ", Base, ";\n");
  Code += concat("add.s64 %#from, %#from, ",
                 Original.operands()[1].Number.value_or(0), ";\n");
  Code += concat("and.b64 %#rest, %#from, ", Offset - 1, ";\n");
  Code += "setp.ne.u64 %#odd, %#rest, 0;\n@%#odd bra #apart;\n";
  Code += concat(Whole, "bra #loaded;\n#apart:\n", Parts, "#loaded:\n}\n");
  std::string Text;
  for (char C : Code)
    Text += C == '#' ? OwnPrefix : std::string_view(&C, 1);
  return Text;
}
