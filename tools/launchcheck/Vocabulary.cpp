//===- Vocabulary.cpp - The identifiers of a file -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vocabulary.h"
#include "launchcheck/Formats/File.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace launchcheck;
using namespace llvm;

static bool isWordCharacter(char C) {
  return clang::isAsciiIdentifierContinue(C, /*AllowDollar=*/true) ||
         !clang::isASCII(C);
}

static uint32_t hashOf(StringRef Word) { return xxh3_64bits(Word); }

void Vocabulary::sortHashes() {
  sort(Hashes);
  Hashes = std::vector(Hashes.begin(), unique(Hashes));
}

Vocabulary Vocabulary::ofText(const std::string &File) {
  Vocabulary Words;
  std::string Text;
  if (readFile(File, Text))
    return Words;
  for (StringRef Rest = Text;
       !(Rest = Rest.drop_until(isWordCharacter)).empty();) {
    StringRef Word = Rest.take_while(isWordCharacter);
    Words.Hashes.push_back(hashOf(Word));
    Rest = Rest.drop_front(Word.size());
  }
  Words.sortHashes();
  return Words;
}

Vocabulary Vocabulary::ofIdentifiers(const Identifiers &Met) {
  Vocabulary Words;
  for (const clang::IdentifierInfo *Each : Met)
    Words.Hashes.push_back(hashOf(Each->getName()));
  Words.sortHashes();
  return Words;
}

std::string Vocabulary::pack() const {
  return {reinterpret_cast<const char *>(Hashes.data()),
          Hashes.size() * sizeof(uint32_t)};
}

void Vocabulary::addPacked(StringRef Bytes) {
  for (size_t At = 0; At < Bytes.size(); At += sizeof(uint32_t))
    Hashes.push_back(
        support::endian::read32(&Bytes.data()[At], endianness::native));
  sortHashes();
}

std::vector<StringRef> Vocabulary::among(const StringSet<> &Wanted) const {
  std::vector<StringRef> Found;
  copy_if(Wanted.keys(), std::back_inserter(Found),
          [&](StringRef Word) { return binary_search(Hashes, hashOf(Word)); });
  return Found;
}
