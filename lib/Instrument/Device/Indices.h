//===- Indices.h - The indices that a twin's code sees --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_INDICES_H
#define LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_INDICES_H

#include "llvm/IR/IRBuilder.h"

namespace launchcheck {

/// An array of the index registers' values, which a twin hands to its callees.
llvm::Type *indicesType(llvm::LLVMContext &Context);

/// The index that \p Call reads, as an intrinsic or as one PTX move.
std::optional<unsigned> indexReadBy(const llvm::CallBase &Call);

/// Emits the code that computes the array from a TwinParameter. Padding threads
/// return within it. \p B is at the end of an open block, before and after.
llvm::Value *emitIndices(llvm::IRBuilder<> &B, llvm::Value *Parameter);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_INDICES_H
