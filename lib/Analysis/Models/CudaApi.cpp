//===- CudaApi.cpp - CUDA's runtime and driver functions ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"

using namespace clang;
using namespace launchcheck;

static bool isStatus(QualType Type) {
  const EnumDecl *Enum = Type->getAsEnumDecl();
  return Enum && Enum->getIdentifier() &&
         (Enum->getName() == "cudaError" ||
          Enum->getName() == "cudaError_enum");
}

static bool setsAttribute(const FunctionDecl *F) {
  return cudaName(F) == "cudaFuncSetAttribute" && F->getNumParams() == 3;
}

namespace {
class CudaApiModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return setsAttribute(F) || readsLastError(F) ||
           llvm::is_contained({"cudaFuncSetCacheConfig", "cudaEventRecord"},
                              cudaName(F));
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    const Term *Status = Env.unknown(Call, Origin::Status);
    if (!setsAttribute(Call->getDirectCallee()))
      return Status;
    StringRef Attribute =
        enumeratorName(Call->getArg(1)->getType(), Values[1]->constant());
    if (Attribute != "cudaFuncAttributePreferredSharedMemoryCarveout")
      Env.changeAttribute(
          Values[0],
          Attribute == "cudaFuncAttributeMaxDynamicSharedMemorySize" ? Values[2]
                                                                     : nullptr,
          Status);
    return Status;
  }

  void describeFunction(const FunctionDecl *F,
                        FunctionTraits &Traits) const override {
    if (cudaName(F).empty())
      return;
    Traits.IsDriverInterface = true;
    // What the kernels have computed follows from the program's input.
    if (cudaName(F).starts_with("cudaMemcpy")) {
      Traits.Effects = Origin::Input;
      Traits.Gives = InputKind::Computed;
    }
    if (isStatus(F->getReturnType()))
      Traits.Result = FunctionTraits::Returns::Status;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createCudaApiModel() {
  return std::make_unique<CudaApiModel>();
}
