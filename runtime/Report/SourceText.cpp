//===- SourceText.cpp - What the program's source says --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/SourceText.h"
#include "launchcheck/Rules/Text.h"
#include <fstream>

using namespace launchcheck;

std::string launchcheck::readLines(const Place &Where, unsigned Count) {
  if (!Where.Line)
    return "";
  std::ifstream File(Where.File);
  std::string Text, Line;
  for (unsigned Number = 1;
       Number < Where.Line + Count && std::getline(File, Line); ++Number)
    if (Number >= Where.Line)
      Text += concat(Number > Where.Line ? "\n" : "",
                     Line.substr(0, Line.find('\r')));
  return Text;
}

std::string launchcheck::loopLabel(std::string_view Code) {
  std::string_view Line = Code.substr(0, Code.find('\n'));
  size_t Loop = Line.find("parallel_");
  size_t Open = Line.find('(', Loop);
  if (Open == Line.npos || Loop != Line.rfind("parallel_"))
    return "";
  std::string_view Name = trim(Line.substr(Loop, Open - Loop));
  std::string_view Arguments = trim(Code.substr(Open + 1));
  size_t Close = Arguments.find_first_of("\"\\", 1);
  if ((Name != "parallel_for" && Name != "parallel_reduce" &&
       Name != "parallel_scan") ||
      !startsWith(Arguments, "\"") || Close == Code.npos ||
      Arguments[Close] != '"' ||
      !startsWith(trim(Arguments.substr(Close + 1)), ","))
    return "";
  return std::string(Arguments.substr(1, Close - 1));
}
