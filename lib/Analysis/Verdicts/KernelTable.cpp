//===- KernelTable.cpp - What a file shows of its kernels -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/KernelTable.h"
#include "launchcheck/Rules/Wording.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace launchcheck;

const FunctionDecl *launchcheck::asKernel(const Term *T) {
  const auto *Address = dyn_cast<FunctionTerm>(T->canonical());
  const FunctionDecl *F = Address ? Address->decl() : nullptr;
  return F && F->getMostRecentDecl()->hasAttr<CUDAGlobalAttr>() ? F : nullptr;
}

void launchcheck::forEachKernel(
    const Term *T, llvm::function_ref<void(const FunctionDecl *)> Visit) {
  forEachAddress(T->canonical(), [&](const Term *Part) {
    if (const FunctionDecl *Kernel = asKernel(Part))
      Visit(Kernel);
  });
}

KernelTable::KernelTable(const FileContext &File, const Profile &Counts)
    : File(File) {
  for (const auto &[Key, K] : Counts.kernels()) {
    uint32_t &Fewest = Registers[K.name()]
                           .try_emplace(K.Capability, K.Registers)
                           .first->second;
    Fewest = std::min(Fewest, K.Registers);
  }
}

const KernelFacts &KernelTable::facts(const FunctionDecl *Kernel,
                                      bool WithStaticShared) {
  auto [It, IsNew] = Facts.try_emplace({Kernel, WithStaticShared});
  if (IsNew) {
    It->second = readKernelAttributes(Kernel, File.Arch);
    if (WithStaticShared)
      measureStaticShared(It->second, File.Arch);
  }
  return It->second;
}

const std::string &KernelTable::name(const FunctionDecl *Kernel) {
  auto [It, IsNew] = Names.try_emplace(Kernel, "the kernel");
  if (IsNew && Kernel)
    It->second = kernelName(Kernel);
  return It->second;
}

uint32_t KernelTable::registers(const FunctionDecl *Kernel,
                                const Device &Target) {
  if (Registers.empty() || Kernel->isInvalidDecl())
    return 0;
  // A count from before the bound was added would be too high.
  if (const KernelFacts &Known = facts(Kernel, false);
      Known.LaunchBound || Known.Attributes != Varies::Never)
    return 0;
  auto It = Registers.find(demangle(kernelSymbol(Kernel)));
  return It == Registers.end() ? 0 : It->second[Target.Capability];
}

void KernelTable::note(const Run &R, bool IsMain) {
  AllComplete &= R.Complete;
  Escaped.insert_range(R.Escaped);
  if (R.Frames.empty() || !R.Frames.front().Function ||
      File.Calls.Users.holds(R.Frames.front().Function->getLocation()))
    EscapedFromUser.insert_range(R.Escaped);
  for (const AttributeChange &Change : R.Changes)
    forEachKernel(Change.Kernel, [&](const FunctionDecl *Kernel) {
      OptIns[Kernel].push_back(
          {Change.Bytes ? Change.Bytes->constant().value_or(UINT64_MAX)
                        : UINT64_MAX,
           IsMain ? Change.VisitsBefore : 0});
    });
  for (const Term *Value : R.HandedOut)
    forEachKernel(
        Value, [&](const FunctionDecl *Kernel) { HandedOut.insert(Kernel); });
}

bool KernelTable::mayGainClusters(const FunctionDecl *Kernel) const {
  return HandedOut.contains(Kernel) ||
         (File.Calls.SetsClusters && File.Calls.info(Kernel).AddressTaken);
}

uint64_t KernelTable::largestOptIn(const FunctionDecl *Kernel) const {
  uint64_t Largest = 0;
  for (const OptIn &Each : OptIns.lookup(Kernel))
    Largest = std::max(Largest, Each.Bytes);
  return Largest;
}

bool KernelTable::isSealed(const FunctionDecl *Kernel,
                           const DeclSet &Lost) const {
  return !Kernel->isExternallyVisible() && isUsedInSight(Kernel, Lost);
}

bool KernelTable::isUsedInSight(const FunctionDecl *Kernel,
                                const DeclSet &Lost) const {
  const FunctionInfo &Info = File.Calls.info(Kernel);
  return !Info.NamedByGlobal && !Lost.contains(Kernel) &&
         (AllComplete || !Info.AddressTaken);
}

bool KernelTable::keepsDefaultAttributes(const FunctionDecl *Kernel) const {
  return isSealed(Kernel) && !OptIns.contains(Kernel);
}

std::optional<uint64_t> KernelTable::largestOptIn(const FunctionDecl *Kernel,
                                                  const Run &R,
                                                  const Visit &V) const {
  // A framework that has a model may hand its kernel on, but never opts it in.
  if (!isSealed(Kernel, V.Modelled ? EscapedFromUser : Escaped))
    return OptInElsewhere && !V.Modelled ? OptInElsewhere(Kernel)
                                         : std::nullopt;
  const FunctionDecl *Root = R.Frames.front().Function;
  size_t Position =
      Root && Root->isMain() && !V.InLoop ? R.positionOf(V) : SIZE_MAX;
  uint64_t Largest = 0;
  if (auto It = OptIns.find(Kernel); It != OptIns.end())
    for (const OptIn &Each : It->second)
      if (Each.VisitsBefore <= Position)
        Largest = std::max(Largest, Each.Bytes);
  return Largest <= INT32_MAX ? std::optional(Largest) : std::nullopt;
}
