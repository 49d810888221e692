//===- Lexer.cpp - The tokens of PTX --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Twin/Lexer.h"
#include "launchcheck/Rules/Text.h"
#include <utility>

using namespace launchcheck;
using namespace launchcheck::ptx;

// <cctype> would follow the checked program's locale.
static bool isDigit(char C) { return C >= '0' && C <= '9'; }
static bool isNameCharacter(char C) {
  return isDigit(C) || (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') ||
         C == '_' || C == '$';
}

static void drop(std::string_view &Text, size_t Count) {
  Text.remove_prefix(std::min(Count, Text.size()));
}

/// Returns false at a comment that does not end.
static bool skipSpace(std::string_view &Text) {
  while (!Text.empty()) {
    if (Text[0] == ' ' || (Text[0] >= '\t' && Text[0] <= '\r')) {
      drop(Text, 1);
    } else if (startsWith(Text, "//")) {
      drop(Text, Text.find('\n'));
    } else if (startsWith(Text, "/*")) {
      size_t Close = Text.find("*/", 2);
      if (Close == Text.npos)
        return false;
      drop(Text, Close + 2);
    } else {
      break;
    }
  }
  return true;
}

static size_t wordSize(std::string_view Text, Token::Kinds Kind) {
  size_t Size = 1;
  while (Size < Text.size()) {
    if (isNameCharacter(Text[Size]) ||
        (Kind == Token::Number && Text[Size] == '.'))
      ++Size;
    else if (Kind == Token::Directive && startsWith(Text.substr(Size), "::"))
      Size += 2;
    else
      break;
  }
  return Size;
}

Token Lexer::scan() {
  Token::Kinds Kind = Token::Invalid;
  size_t Size = 0;
  if (!skipSpace(Rest))
    return {Kind, false, Rest.substr(0, 0)};
  if (Rest.empty())
    return {Token::End, false, Rest};
  char First = Rest[0];
  if (First == '"') {
    size_t Close = Rest.find_first_of("\"\n\\", 1);
    if (Close != Rest.npos && Rest[Close] == '"')
      Kind = Token::String, Size = Close + 1;
  } else if (isNameCharacter(First) || First == '%' || First == '.') {
    Kind = First == '.'     ? Token::Directive
           : isDigit(First) ? Token::Number
                            : Token::Name;
    Size = wordSize(Rest, Kind);
  } else if (std::string_view("{}()[]<>,;:@!|&^~?=+-*/").find(First) !=
             Rest.npos) {
    Kind = Token::Punctuation, Size = 1;
  }
  Token Found{Kind, false, Rest.substr(0, Size)};
  drop(Rest, Size);
  return Found;
}

Token Lexer::take() { return std::exchange(Next, scan()); }

bool Lexer::takeIf(std::string_view Spelling) {
  if (!Next.is(Spelling))
    return false;
  take();
  return true;
}

void Lexer::skipLine() {
  drop(Rest, Rest.find('\n'));
  take();
}
