//===- Meaning.h - What PTX means for a twin ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are allow-lists. New hardware brings new ways to see the physical
// shape, and what we have never heard of must not get a twin.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_PTX_MEANING_H
#define LAUNCHCHECK_PTX_MEANING_H

#include <string_view>

namespace launchcheck {

enum class PtxMeaning {
  /// It concerns one thread or one warp, unless a modifier says more.
  Harmless,
  /// A loop could use it to wait for another thread.
  Polls,
  /// It belongs to the block, which must therefore stay whole.
  Meets,
  /// It may show the physical launch, so there is no twin.
  Unknown
};

/// \p Opcode has no modifiers.
PtxMeaning meaningOfOpcode(std::string_view Opcode);

/// \p Name has no '%'. A twin computes the index registers itself, so reading
/// the real ones is Unknown.
PtxMeaning meaningOfRegister(std::string_view Name);

} // namespace launchcheck

#endif // LAUNCHCHECK_PTX_MEANING_H
