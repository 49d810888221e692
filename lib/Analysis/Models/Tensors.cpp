//===- Tensors.cpp - The accessors of PyTorch's tensors -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Their bodies test dispatch keys and symbolic shapes. As answers from another
// file they keep the names that the user wrote, and a witness can choose them.
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace launchcheck;

namespace {
class TensorsModel : public Model {
  void describeFunction(const FunctionDecl *F,
                        FunctionTraits &Traits) const override {
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    const CXXRecordDecl *Class = Method ? Method->getParent() : nullptr;
    if (!Class || !Class->getIdentifier() ||
        !Class->getName().starts_with("Tensor") ||
        !llvm::is_contained({"at::Tensor", "at::TensorBase"},
                            Class->getQualifiedNameAsString()))
      return;
    Traits.IsOpaque = true;
    Traits.Effects = Origin::Opaque;
    if (F->getIdentifier())
      Traits.Gives =
          llvm::StringSwitch<InputKind>(F->getName())
              .Case("numel", InputKind::Count)
              .Cases({"size", "sizes"}, InputKind::Dimension)
              .Case("item", InputKind::Computed)
              .Cases({"dim", "ndimension", "element_size", "itemsize"},
                     InputKind::Unseen)
              .Default(InputKind::Accessor);
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createTensorsModel() {
  return std::make_unique<TensorsModel>();
}
