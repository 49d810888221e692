//===- Function.h - The statements of one PTX function --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_FUNCTION_H
#define LAUNCHCHECK_LIB_PTX_FUNCTION_H

#include "Module.h"
#include "launchcheck/Twin/Lexer.h"

namespace launchcheck::ptx {

/// The registers and symbols that an instruction writes and reads. Its
/// predicate is the first input.
struct OperandNames {
  std::vector<std::string_view> Results, Inputs;
};

struct ParsedOperand {
  /// The register or symbol that it is, or that its address starts from. Empty
  /// for a number, a list, or any other expression.
  std::string_view Name;
  /// Set if it is a plain integer, or the name with one added.
  std::optional<int64_t> Number;
  bool IsAddress = false;
  /// Its tokens in the statement.
  size_t Begin = 0, End = 0;
};

/// Such as ".s32".
struct Type {
  /// 'b', 's', 'u' or 'f', or 0 for any other, and for more than 64 bits.
  char Kind = 0;
  unsigned Bits = 0;

  bool isInteger() const { return Kind && Kind != 'f'; }
};

struct Statement {
  enum Kinds : uint8_t { Brace, Label, Declaration, Instruction };
  Kinds Kind;
  /// With the colon or semicolon that ends it.
  std::vector<Token> Tokens;
  /// In an instruction: a predicate, the opcode at \c Opcode, its modifiers,
  /// and from \c Operands on the rest.
  size_t Opcode = 0, Operands = 0;
  /// The statements that it may jump to.
  std::vector<size_t> Targets;

  /// Empty unless it is an instruction.
  std::string_view opcode() const {
    return Kind == Instruction ? Tokens[Opcode].Text : "";
  }
  bool isGuarded() const { return Opcode; }
  /// The opcode and its modifiers, as in "ld.global.u32".
  std::string mnemonic() const;
  /// Whether a modifier is this one, with or without "::" and more.
  bool has(std::string_view Modifier) const;
  /// For a call, the token that names what it calls.
  const Token &callee() const;
  OperandNames names() const;
  std::vector<ParsedOperand> operands() const;
  /// That of its inputs, which is the last, or with \p Back one before that.
  Type type(size_t Back = 0) const;
  /// Whether it may do other than go on to the next statement.
  bool isJump() const;
};

struct Function {
  const Symbol *Self = nullptr;
  /// The text before its name, and that between the parentheses after it.
  std::string_view Head, Parameters;
  /// Such as ".maxntid", each with its numbers.
  std::vector<std::pair<std::string_view, std::vector<uint32_t>>> Directives;
  std::vector<std::string_view> Pragmas;
  /// Less the outer braces and the debugging directives.
  std::vector<Statement> Body;
};

/// Nothing if the definition is not understood. No token refers to a symbol
/// yet.
std::optional<Function> parseFunction(const Symbol &Defined);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_FUNCTION_H
