//===- StandardLibrary.cpp - Which standard functions read input ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"

using namespace clang;
using namespace launchcheck;

static bool isStandard(const FunctionDecl *F) {
  const DeclContext *Outermost = F;
  while (!Outermost->getParent()->getRedeclContext()->isTranslationUnit())
    Outermost = Outermost->getParent();
  return F->getBuiltinID() || Outermost->isStdNamespace();
}

/// Whether a standard function gives what no argument determines.
static bool isSourceOfInput(const FunctionDecl *F) {
  constexpr StringRef Hints[] = {
      "scanf",  "fopen",        "fread", "stream",     "getline",
      "random", "distribution", "clock", "filesystem", "thread"};
  const NamedDecl *Subject = dyn_cast<CXXRecordDecl>(F->getDeclContext());
  if (!Subject)
    Subject = F;
  return Subject->getIdentifier() && llvm::any_of(Hints, [&](StringRef Hint) {
           return Subject->getName().contains(Hint);
         });
}

namespace {
class StandardLibraryModel : public Model {
  void describeFunction(const FunctionDecl *F,
                        FunctionTraits &Traits) const override {
    using Returns = FunctionTraits::Returns;
    if (isStandard(F))
      Traits.Effects = isSourceOfInput(F) ? Origin::Opaque : Origin::Computed;
    if (convertsInput(F) || (isStandard(F) && isSourceOfInput(F)))
      Traits.Gives = InputKind::External;
    // Its checks of the locale would stand on the path of every later launch.
    if (standardClassName(dyn_cast<CXXRecordDecl>(F->getDeclContext())) ==
        "basic_ostream")
      Traits.IsOpaque = true;
    StringRef Name = standardName(F);
    Traits.ChecksArguments |= convertsInput(F) && Name.starts_with("sto");
    if (llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc"},
                           Name))
      Traits.Result = Returns::Allocation;
    else if (Name == "rand" || Name == "random")
      Traits.Result = Returns::Fresh;
    else if (convertsInput(F))
      Traits.Result =
          Name == "getenv" ? Returns::Input : Returns::ConvertedInput;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createStandardLibraryModel() {
  return std::make_unique<StandardLibraryModel>();
}
