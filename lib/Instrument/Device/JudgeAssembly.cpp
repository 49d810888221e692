//===- JudgeAssembly.cpp - What inline PTX a twin may contain -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Judgement.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace launchcheck;

static bool isNameCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$';
}

static std::string withoutComments(StringRef Text) {
  std::string Code;
  while (!Text.empty()) {
    if (Text.consume_front("//")) {
      Text = Text.drop_until([](char C) { return C == '\n'; });
    } else if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
      Code += ' ';
    } else {
      Code += Text.front();
      Text = Text.drop_front();
    }
  }
  return Code;
}

/// Skips the braces, labels and predicate before an opcode.
static StringRef skipToOpcode(StringRef Statement) {
  while (true) {
    Statement = Statement.ltrim(" \t\r\n{}");
    StringRef Rest = Statement.drop_while(isNameCharacter);
    // The suffix that makes a label unique.
    if (Rest.consume_front("{:uid}"))
      Rest = Rest.drop_while(isNameCharacter);
    if (Rest.consume_front(":"))
      Statement = Rest;
    else if (Statement.consume_front("@"))
      Statement = Statement.ltrim(" !%").drop_while(isNameCharacter);
    else
      return Statement;
  }
}

static Judgement judgeStatement(StringRef Statement) {
  // A twin's parameters and stack have other names than its kernel's.
  if (Statement.contains("_param_") || Statement.contains("__local_depot"))
    return {"has PTX that names its function's parameters or stack"};
  // White space may come between an opcode and its modifiers.
  return judgeInstruction(Statement.take_until(isSpace), Statement);
}

bool launchcheck::declaresInFunction(StringRef Text) {
  std::string Code = withoutComments(Text);
  int Depth = 0;
  for (size_t I = 0; I < Code.size(); ++I) {
    StringRef Rest = StringRef(Code).drop_front(I);
    Depth += (Code[I] == '{') - (Code[I] == '}');
    bool EndsLabel = I && isNameCharacter(Code[I - 1]) && Code[I] == ':' &&
                     !Rest.starts_with("::");
    if (Depth <= 0 && (EndsLabel || Rest.starts_with(".reg")))
      return true;
  }
  return false;
}

bool launchcheck::assemblyNames(StringRef Text, StringRef Symbol) {
  while (!(Text = Text.drop_until(isNameCharacter)).empty()) {
    if (Text.take_while(isNameCharacter) == Symbol)
      return true;
    Text = Text.drop_while(isNameCharacter);
  }
  return false;
}

Judgement launchcheck::judgeAssembly(StringRef Text) {
  Judgement Total;
  StringSet<> Declared;
  std::string Code = withoutComments(Text);
  for (StringRef Statement : split(Code, ';')) {
    Statement = skipToOpcode(Statement);
    if (Statement.empty())
      continue;
    bool Declares = Statement.starts_with(".reg");
    if (!Declares)
      Total.add(judgeStatement(Statement));
    for (StringRef Rest = Statement;
         !(Rest = Rest.split('%').second).empty();) {
      StringRef Name = Rest.take_while(isNameCharacter);
      // Scopes are not followed, so a declared name must be no index
      // register's.
      if (Declares && !Name.ends_with("id") && !Name.contains("cluster"))
        Declared.insert(Name);
      else if (!Declared.contains(Name) &&
               !Declared.contains(Name.rtrim("0123456789")))
        Total.add(judgeSpecialRegister(Name));
    }
  }
  return Total;
}
