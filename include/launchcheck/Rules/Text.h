//===- Text.h - String helpers that need no LLVM --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_TEXT_H
#define LAUNCHCHECK_RULES_TEXT_H

#include <algorithm>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace launchcheck {

template <typename... Ts> std::string concat(const Ts &...Parts) {
  std::ostringstream Stream;
  // The checked program's locale must not put separators into our numbers.
  Stream.imbue(std::locale::classic());
  (Stream << ... << Parts);
  return Stream.str();
}

/// For example "1 file" or "2 files".
inline std::string counted(size_t Count, std::string_view Noun,
                           std::string_view Plural = "s") {
  return concat(Count, ' ', Noun, Count == 1 ? "" : Plural);
}

inline bool startsWith(std::string_view Text, std::string_view Prefix) {
  return Text.substr(0, Prefix.size()) == Prefix;
}

inline bool contains(std::string_view Text, std::string_view Part) {
  return Text.find(Part) != std::string_view::npos;
}

inline bool containsAny(std::string_view Text,
                        std::initializer_list<std::string_view> Parts) {
  return std::any_of(Parts.begin(), Parts.end(), [&](std::string_view Part) {
    return contains(Text, Part);
  });
}

inline std::string_view trim(std::string_view Text) {
  constexpr std::string_view Space = " \t\r\n";
  Text.remove_prefix(std::min(Text.find_first_not_of(Space), Text.size()));
  return Text.substr(0, Text.find_last_not_of(Space) + 1);
}

/// The trimmed, non-empty items of a list.
inline std::vector<std::string_view> splitList(std::string_view List,
                                               char Separator) {
  std::vector<std::string_view> Items;
  while (!List.empty()) {
    size_t End = std::min(List.find(Separator), List.size());
    if (std::string_view Item = trim(List.substr(0, End)); !Item.empty())
      Items.push_back(Item);
    List.remove_prefix(std::min(End + 1, List.size()));
  }
  return Items;
}

/// \p Words has one space between each two.
inline bool isOneOf(std::string_view Word, std::string_view Words) {
  for (size_t Start = 0; Start < Words.size();) {
    size_t End = std::min(Words.find(' ', Start), Words.size());
    if (Words.substr(Start, End - Start) == Word)
      return true;
    Start = End + 1;
  }
  return false;
}

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_TEXT_H
