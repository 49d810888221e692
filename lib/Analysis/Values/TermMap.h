//===- TermMap.h - A persistent map from terms ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A run updates such maps at nearly every step, and keeps many of their
// versions. This is a Patricia tree over the terms' addresses, in an arena, so
// unlike llvm::ImmutableMap it neither rebalances nor counts references.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERMMAP_H
#define LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERMMAP_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Allocator.h"

namespace launchcheck {

class Term;

/// A copy is one pointer, and stays as it was when the original changes.
template <typename T> class TermMap {
public:
  /// Null if \p Key has no entry. The entry itself may be null too.
  const T *const *find(const Term *Key) const {
    const Node *Leaf = nearest(Key);
    return Leaf && Leaf->Entry.Key == Key ? &Leaf->Entry.Value : nullptr;
  }
  const T *lookup(const Term *Key) const {
    const T *const *Value = find(Key);
    return Value ? *Value : nullptr;
  }

  /// \p Arena must outlive this map and its copies.
  void set(const Term *Key, const T *Value, llvm::BumpPtrAllocator &Arena) {
    const Node *Near = nearest(Key);
    uintptr_t Split =
        Near ? llvm::bit_floor(bitsOf(Key) ^ bitsOf(Near->Entry.Key)) : 0;
    const Node **Link = &Root;
    while (*Link && (*Link)->Bit > Split) {
      Node *Copy = new (Arena) Node(**Link);
      *Link = Copy;
      Link = &Copy->Children[Copy->sideOf(Key)];
    }
    if (Split) {
      Node *Fork = new (Arena) Node(Split, *Link);
      *Link = Fork;
      Link = &Fork->Children[Fork->sideOf(Key)];
    }
    *Link = new (Arena) Node(Key, Value);
  }

  using Visitor = llvm::function_ref<void(const Term *Key, const T *Value)>;
  /// Changes that \p Visit makes to the map do not affect the walk.
  void forEach(Visitor Visit) const { walk(Root, Visit); }

private:
  struct Node {
    Node(const Term *Key, const T *Value) : Entry{Key, Value} {}
    Node(uintptr_t Bit, const Node *Child) : Bit(Bit), Children{Child, Child} {}

    bool sideOf(const Term *Key) const { return bitsOf(Key) & Bit; }

    /// The highest bit in which the keys below differ, or 0 in a leaf.
    uintptr_t Bit = 0;
    union {
      struct {
        const Term *Key;
        const T *Value;
      } Entry;
      const Node *Children[2];
    };
  };

  static uintptr_t bitsOf(const Term *Key) {
    return reinterpret_cast<uintptr_t>(Key);
  }

  /// A leaf whose key shares the most leading bits with \p Key.
  const Node *nearest(const Term *Key) const {
    const Node *N = Root;
    while (N && N->Bit)
      N = N->Children[N->sideOf(Key)];
    return N;
  }

  static void walk(const Node *N, Visitor Visit) {
    for (; N && N->Bit; N = N->Children[1])
      walk(N->Children[0], Visit);
    if (N)
      Visit(N->Entry.Key, N->Entry.Value);
  }

  const Node *Root = nullptr;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VALUES_TERMMAP_H
