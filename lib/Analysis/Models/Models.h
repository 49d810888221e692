//===- Models.h - The models of libraries ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_MODELS_MODELS_H
#define LAUNCHCHECK_LIB_ANALYSIS_MODELS_MODELS_H

#include "Engine/Model.h"
#include "Source/KnownFunctions.h"

namespace launchcheck {

#define MODEL(Name) std::unique_ptr<Model> create##Name##Model();
#include "Models/Models.def"

inline ModelSet createModels() {
  ModelSet All;
#define MODEL(Name) All.add(create##Name##Model());
#include "Models/Models.def"
  return All;
}

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_MODELS_MODELS_H
