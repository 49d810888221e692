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
  if (!Owner) {
    Type *Ptr = B.getPtrTy();
    Owner = new GlobalVariable(
        M,
        StructType::get(B.getInt32Ty(), B.getInt32Ty(), B.getInt64Ty(), Ptr,
                        Ptr, Ptr, Ptr, Ptr),
        /*isConstant=*/false, GlobalValue::InternalLinkage, nullptr,
        "launchcheck.module");
  }
  UsesRuntimeApi |= !(Flags & abi::DriverApi);
  Constant *Fields = ConstantStruct::getAnon(
      {Owner, string(Record.File), string(Record.SourceLine),
       B.getInt32(Record.Line), B.getInt32(Record.Column), B.getInt32(Flags),
       B.getInt32(Record.LaunchBound)});
  return new GlobalVariable(M, Fields->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Fields,
                            "launchcheck.site");
}

void SiteEmitter::finish() {
  if (!Owner)
    return;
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
  Owner->setInitializer(ConstantStruct::getAnon(
      {B.getInt32(abi::Version), B.getInt32(ThePlan.Repair), B.getInt64(0),
       Cudart("cudaGetFuncBySymbol", {Ptr, Ptr}),
       Cudart("cudaFuncSetAttribute", {Ptr, B.getInt32Ty(), B.getInt32Ty()}),
       Cudart("cudaPeekAtLastError", {}), Cudart("cudaGetKernel", {Ptr, Ptr}),
       Cudart("cudaRuntimeGetVersion", {Ptr})}));

  // The first priority open to programs, since their constructors may launch.
  constexpr int Priority = 101;
  appendToGlobalCtors(M,
                      createSanitizerCtorAndInitFunctions(M, "launchcheck.ctor",
                                                          "__launchcheck_init",
                                                          {Ptr}, {Owner})
                          .first,
                      Priority);
}
