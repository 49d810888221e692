//===- SiteEmitter.cpp - The static record of each launch site ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/SiteEmitter.h"
#include "launchcheck/Runtime/Interface.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace launchcheck;

/// A constant of type \p T, from the offset and the value of each field.
template <typename T>
static Constant *record([[maybe_unused]] const Module &M,
                        ArrayRef<std::pair<size_t, Constant *>> Fields) {
  Constant *Result = ConstantStruct::getAnon(
      SmallVector<Constant *>(make_second_range(Fields)));
#ifndef NDEBUG
  const StructLayout *Layout =
      M.getDataLayout().getStructLayout(cast<StructType>(Result->getType()));
  if (M.getDataLayout().getPointerSize() == sizeof(void *)) {
    assert(Layout->getSizeInBytes() == sizeof(T) && "a field is missing");
    for (auto [Position, Field] : enumerate(Fields))
      assert(Layout->getElementOffset(Position) == Field.first &&
             "the record differs from Runtime/Interface.h");
  }
#endif
  return Result;
}

SiteRecord SiteEmitter::recordFor(const Instruction &Call) const {
  const DILocation *Loc = Call.getDebugLoc();
  if (!Loc || !Loc->getLine())
    return {};
  auto It = ThePlan.Sites.find(siteKey(Loc->getDirectory(), Loc->getFilename(),
                                       Loc->getLine(), Loc->getColumn()));
  if (It != ThePlan.Sites.end())
    return It->second;
  return {Loc->getFilename().str(), "", Loc->getLine(), Loc->getColumn()};
}

Constant *SiteEmitter::string(StringRef Text) {
  IRBuilder<> B(M.getContext());
  if (Text.empty())
    return ConstantPointerNull::get(B.getPtrTy());
  Constant *&Global = Strings[Text];
  if (!Global)
    Global = B.CreateGlobalString(Text, "launchcheck.text", 0, &M);
  return Global;
}

Constant *SiteEmitter::emit(const SiteRecord &Record, uint32_t Flags) {
  IRBuilder<> B(M.getContext());
  if (!Owner)
    Owner = new GlobalVariable(
        M, moduleRecord()->getType(), /*isConstant=*/false,
        GlobalValue::InternalLinkage, nullptr, "launchcheck.module");
  UsesRuntimeApi |= !(Flags & abi::DriverApi);
  using abi::Site;
  Constant *Fields = record<Site>(
      M, {{offsetof(Site, Owner), Owner},
          {offsetof(Site, File), string(Record.File)},
          {offsetof(Site, SourceLine), string(Record.SourceLine)},
          {offsetof(Site, Line), B.getInt32(Record.Line)},
          {offsetof(Site, Column), B.getInt32(Record.Column)},
          {offsetof(Site, Flags), B.getInt32(Flags)},
          {offsetof(Site, LaunchBound), B.getInt32(Record.LaunchBound)}});
  return new GlobalVariable(M, Fields->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Fields,
                            "launchcheck.site");
}

/// Before the first site, it names no function of the CUDA runtime.
Constant *SiteEmitter::moduleRecord() {
  IRBuilder<> B(M.getContext());
  PointerType *Ptr = B.getPtrTy();
  auto Cudart = [&](StringRef Name, ArrayRef<Type *> Parameters) -> Constant * {
    if (!UsesRuntimeApi)
      return ConstantPointerNull::get(Ptr);
    return cast<Constant>(
        M.getOrInsertFunction(
             Name, FunctionType::get(B.getInt32Ty(), Parameters, false))
            .getCallee());
  };
  using Record = abi::Module;
  return record<Record>(
      M,
      {{offsetof(Record, Version), B.getInt32(abi::Version)},
       {offsetof(Record, BuiltForRepair), B.getInt32(ThePlan.Repair)},
       {offsetof(Record, Id), B.getInt64(0)},
       {offsetof(Record, GetFuncBySymbol),
        Cudart("cudaGetFuncBySymbol", {Ptr, Ptr})},
       {offsetof(Record, FuncSetAttribute),
        Cudart("cudaFuncSetAttribute", {Ptr, B.getInt32Ty(), B.getInt32Ty()})},
       {offsetof(Record, PeekAtLastError), Cudart("cudaPeekAtLastError", {})},
       {offsetof(Record, GetKernel), Cudart("cudaGetKernel", {Ptr, Ptr})},
       {offsetof(Record, RuntimeGetVersion),
        Cudart("cudaRuntimeGetVersion", {Ptr})}});
}

void SiteEmitter::finish() {
  if (!Owner)
    return;
  Owner->setInitializer(moduleRecord());

  // The first priority open to programs, since their constructors may launch.
  constexpr int Priority = 101;
  appendToGlobalCtors(M,
                      createSanitizerCtorAndInitFunctions(
                          M, "launchcheck.ctor", "__launchcheck_init",
                          {Owner->getType()}, {Owner})
                          .first,
                      Priority);
}
