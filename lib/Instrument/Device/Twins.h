//===- Twins.h - What the two device passes share -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_TWINS_H
#define LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_TWINS_H

#include "launchcheck/Instrument/Plan.h"
#include "launchcheck/Twin/Assembly.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace launchcheck {

/// On a twin that has yet to be judged. Its value is the kernel's symbol.
inline constexpr llvm::StringLiteral TwinAttribute = "launchcheck-twin";
/// On the copy of a callee or shared variable that only twins use.
inline constexpr llvm::StringLiteral CopyAttribute = "launchcheck-copy";

/// The function that \p Call names, or null.
llvm::Function *calleeOf(const llvm::CallBase &Call);

/// The text of \p I, if that is inline assembly.
inline std::optional<llvm::StringRef> assemblyOf(const llvm::Instruction &I) {
  const auto *Call = llvm::dyn_cast<llvm::CallBase>(&I);
  if (!Call || !Call->isInlineAsm())
    return std::nullopt;
  return llvm::cast<llvm::InlineAsm>(Call->getCalledOperand())->getAsmString();
}

/// \p Root and the defined functions that it calls, directly or not.
llvm::SetVector<llvm::Function *> reachableFrom(llvm::Function &Root);

/// Whether \p V points into shared memory, or is a constant that holds such a
/// pointer.
bool isSharedMemory(const llvm::Value *V);

/// What has to be known of a module before its kernels are cloned.
class ObstacleFinder {
public:
  ObstacleFinder(llvm::Module &M, const Plan &P);

  /// Why the kernel gets no twin, or null.
  const char *findIn(llvm::Function &Kernel) const;
  /// Whether twins must use this variable itself, since assembly or an
  /// initializer names it.
  bool mustBeShared(const llvm::GlobalVariable &Variable) const;

private:
  const char *findIn(const llvm::CallBase &Call) const;

  const Plan &P;
  /// The types of the functions that a twin must not reach through a pointer.
  llvm::SmallPtrSet<const llvm::FunctionType *, 4> UnsafeTargets;
  llvm::SmallVector<const llvm::GlobalVariable *, 0> NamedShared;
};

/// Makes code hold for any index, however it stated that one is in range.
class AssumptionRemover {
public:
  void removeFrom(llvm::Function &F);

private:
  enum class Effect { Returns, MayStop, Impossible };
  using Blocks = llvm::SmallPtrSet<const llvm::BasicBlock *, 8>;

  Blocks findImpossible(llvm::Function &F);
  Effect effectOf(llvm::Function &F);

  llvm::DenseMap<const llvm::Function *, Effect> Effects;
};

/// Why a loop in one of the functions may wait for another thread, or null.
const char *findWait(const llvm::SetVector<llvm::Function *> &Functions);

/// A guess from the IR, before the assembler has scheduled it.
unsigned estimateRegisters(llvm::Function &Kernel);

/// Records why a kernel has no twin, or none that can be split. \p Reason
/// continues the words "the kernel".
void emitReason(llvm::Function &Kernel, llvm::StringRef Reason, const Plan &P);

Judgement judgeTwin(llvm::Function &Twin);
Judgement judgeOperation(const llvm::Instruction &I);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_INSTRUMENT_DEVICE_TWINS_H
