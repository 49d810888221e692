//===- Lexer.h - The tokens of PTX ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TWIN_LEXER_H
#define LAUNCHCHECK_TWIN_LEXER_H

#include <cstdint>
#include <string_view>

namespace launchcheck::ptx {

struct Symbol;

struct Token {
  enum Kinds : uint8_t {
    End,
    /// Text that is no PTX, or a comment or string that does not end.
    Invalid,
    /// An opcode, a register, a label or a symbol. A '.' ends it.
    Name,
    /// Anything that starts with '.', a modifier and an axis included.
    Directive,
    Number,
    String,
    Punctuation
  };
  Kinds Kind = End;
  /// Whether it is an operand that its function does not declare.
  bool IsFree = false;
  /// It points into the module's text.
  std::string_view Text;
  /// What a free name stands for, if not for a special register.
  const Symbol *Refers = nullptr;

  bool is(std::string_view Spelling) const { return Text == Spelling; }
  bool isLast() const { return Kind == End || Kind == Invalid; }
};

/// The text from the start of one token to the end of another.
inline std::string_view textBetween(const Token &First, const Token &Last) {
  const char *Start = First.Text.data();
  return {Start, size_t(Last.Text.data() - Start) + Last.Text.size()};
}

class Lexer {
public:
  explicit Lexer(std::string_view Text) : Rest(Text) { take(); }

  const Token &peek() const { return Next; }
  /// Once a token is the last, it is returned for ever.
  Token take();
  bool takeIf(std::string_view Spelling);
  /// Drops the next token and the rest of its line, for the directives that
  /// have no semicolon.
  void skipLine();

private:
  Token scan();

  std::string_view Rest;
  Token Next;
};

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_TWIN_LEXER_H
