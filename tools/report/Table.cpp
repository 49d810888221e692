//===- Table.cpp - Rows, as text or Markdown ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Table.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <iomanip>

using namespace launchcheck;

std::string Table::toText() const {
  std::vector<size_t> Widths(Rows.front().size() - 1);
  for (const Row &Cells : Rows)
    for (size_t I = 0; I < Widths.size(); ++I)
      Widths[I] = std::max(Widths[I], printable(Cells[I]).size());
  std::string Text;
  for (const Row &Cells : Rows) {
    for (size_t I = 0; I < Widths.size(); ++I)
      Text += concat(I < FirstWords ? std::right : std::left,
                     std::setw(Widths[I]), printable(Cells[I]), "  ");
    Text += printable(Cells.back()) + '\n';
  }
  return Text;
}

std::string Table::toMarkdown() const {
  std::string Text;
  for (const Row &Cells : Rows) {
    for (const std::string &Cell : Cells)
      Text += concat("| ", escapeMarkdown(Cell), ' ');
    Text += "|\n";
    if (&Cells != Rows.data())
      continue;
    for (size_t I = 0; I < Cells.size(); ++I)
      Text += I < FirstWords ? "|--:" : "|---";
    Text += "|\n";
  }
  return Text;
}

std::string launchcheck::escapeMarkdown(std::string_view Text) {
  std::string Escaped;
  for (char C : printable(Text)) {
    if (contains("\\`*_[]<>|&~$#", {&C, 1}))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}
