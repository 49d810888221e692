//===- Words.cpp - What a name suggests -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Advice/Words.h"
#include "launchcheck/Rules/Text.h"
#include <cctype>

using namespace launchcheck;

/// docs/advice.md has the same table.
static std::string_view wordsFor(Hint Kind) {
  switch (Kind) {
  case Hint::Device:
    return "ampere arch architecture blackwell capability cc dev device gpu "
           "hopper limit major max minor prop shared shmem sm smem version "
           "warp";
  case Hint::Setting:
    return "block config grid launch thread tile warp";
  case Hint::Dimension:
    return "channel dim expert feature group head height hidden width";
  case Hint::Count:
    return "batch count edge len length node numel point row token";
  case Hint::Emptiness:
    return "count empty numel size";
  case Hint::ErrorCheck:
    return "check err error";
  }
  return "";
}

/// The length of the word that \p Name starts with, as "GPU" in "GPUCount".
static size_t wordLength(std::string_view Name) {
  auto Is = [&](size_t At, int (*Class)(int)) {
    return At < Name.size() && Class(static_cast<unsigned char>(Name[At]));
  };
  size_t End = Is(0, std::isupper);
  if (End && Is(1, std::isupper)) {
    while (Is(End, std::isupper) && !Is(End + 1, std::islower))
      ++End;
    return End;
  }
  while (Is(End, std::islower))
    ++End;
  return End;
}

bool launchcheck::suggests(std::string_view Name, Hint Kind) {
  while (!Name.empty()) {
    std::string Word(Name.substr(0, wordLength(Name)));
    Name.remove_prefix(std::max<size_t>(Word.size(), 1));
    for (char &C : Word)
      C = char(std::tolower(C));
    if (!Word.empty() &&
        (isOneOf(Word, wordsFor(Kind)) ||
         (Word.back() == 's' &&
          isOneOf(Word.substr(0, Word.size() - 1), wordsFor(Kind)))))
      return true;
  }
  return false;
}
