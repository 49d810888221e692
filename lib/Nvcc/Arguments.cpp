//===- Arguments.cpp - How nvcc reads its arguments -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace launchcheck;

bool launchcheck::take(ArrayRef<std::string> &Arguments,
                       std::initializer_list<StringRef> Names,
                       StringRef &Value) {
  for (StringRef Name : Names) {
    Value = Arguments.front();
    if (!Value.consume_front(Name))
      continue;
    if (Value.empty() && Arguments.size() > 1) {
      Arguments.consume_front();
      Value = Arguments.front();
    } else if (!Value.consume_front("=") &&
               (Name.size() > 2 || Value.empty())) {
      continue;
    }
    Arguments.consume_front();
    return true;
  }
  return false;
}

std::vector<std::string> launchcheck::splitValues(StringRef List) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  int Depth = 0;
  while (!List.empty()) {
    bool Escaped = List.starts_with("\\,") && List.consume_front("\\");
    char C = List.front();
    List = List.drop_front();
    Quoted ^= C == '"';
    Depth += (C == '(' || C == '[') - (C == ')' || C == ']');
    if (C == ',' && !Escaped && !Quoted && !Depth)
      Items.emplace_back();
    else
      Items.back() += C;
  }
  return Items;
}

void launchcheck::appendWords(StringRef Text, std::vector<std::string> &Out) {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  append_range(Out, Words);
}

Failure launchcheck::expandFiles(std::vector<std::string> &Arguments,
                                 const std::string &Directory, bool IsNvcc,
                                 unsigned &FilesRead, unsigned Depth) {
  constexpr unsigned MostDepth = 15, MostFiles = 1000;
  std::vector<std::string> Expanded;
  for (ArrayRef<std::string> Rest = Arguments; !Rest.empty();) {
    std::vector<std::string> Files;
    if (StringRef List; IsNvcc && take(Rest, {"--options-file", "-optf"}, List))
      Files = splitValues(List);
    else if (startsWith(Rest.front(), "@"))
      Files = {Rest.consume_front().substr(1)};
    else
      Expanded.push_back(Rest.consume_front());
    for (const std::string &Name : Files) {
      SmallString<128> Path(Name);
      sys::path::make_absolute(Directory, Path);
      if (Depth == MostDepth)
        return concat("'", Path.c_str(), "' includes itself");
      if (++FilesRead > MostFiles)
        return concat("its command reads more than ", MostFiles,
                      " response files");
      std::string Text;
      if (Failure F = readFile(Path.c_str(), Text))
        return F;
      std::vector<std::string> Words;
      appendWords(Text, Words);
      if (Failure F =
              expandFiles(Words, Directory, IsNvcc, FilesRead, Depth + 1))
        return F;
      append_range(Expanded, Words);
    }
  }
  Arguments = std::move(Expanded);
  return std::nullopt;
}

std::vector<std::string> launchcheck::splitVariable(StringRef Text) {
  std::vector<std::string> Words(1);
  bool Quoted = false;
  for (char C : Text) {
    Quoted ^= C == '"';
    if (isSpace(C) && !Quoted)
      Words.emplace_back();
    else
      Words.back() += C;
  }
  erase(Words, "");
  return Words;
}
