//===- ErrorCollector.cpp - The errors of a parse -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ErrorCollector.h"
#include "Cures.h"
#include "ExecutionSpaces.h"
#include "launchcheck/Analysis/Conversion.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;
using namespace launchcheck;

/// Errors that nvcc does not make, and that leave the host's code whole.
static bool isHarmless(const Diagnostic &Info, unsigned LastId,
                       bool SkipsDeviceCode) {
  switch (Info.getID()) {
  case diag::err_pragma_attribute_no_pop_eof:
  case diag::err_deduction_guide_target_attr:
    return true;
  case diag::err_ref_bad_target:
    // nvcc lets a function for both sides read threadIdx.
    return Info.getRawArg(3) == uint64_t(CUDAFunctionTarget::HostDevice);
  case diag::err_cannot_find_suitable_accessor:
    return LastId == diag::err_ref_bad_target;
  case diag::err_shared_var_init:
    return SkipsDeviceCode;
  default:
    return false;
  }
}

void ErrorCollector::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                      const Diagnostic &Info) {
  // nvcc instantiates a device function whatever space the request names.
  if (Info.getID() == diag::note_cuda_ovl_candidate_target_mismatch &&
      std::exchange(LastId, 0) == diag::err_explicit_instantiation_not_known)
    Errors.pop_back();
  if (Level < DiagnosticsEngine::Error)
    return;
  SawError |=
      !llvm::is_contained<unsigned>({diag::err_pragma_attribute_no_pop_eof,
                                     diag::err_deduction_guide_target_attr},
                                    Info.getID());
  if (isHarmless(Info, std::exchange(LastId, Info.getID()), SkipsDeviceCode))
    return;
  if (Bodies && Bodies->isParsingLate(Info.getLocation()))
    NeedsFullParse = true;
  if (Compiler)
    Keywords.learn(Info, Compiler->getLangOpts());
  SmallString<128> Text;
  Place Where;
  if (Info.hasSourceManager() && Info.getLocation().isValid()) {
    Where = placeOf(Info.getLocation(), Info.getSourceManager());
    Text = Info.getSourceManager()
               .getFileLoc(Info.getLocation())
               .printToString(Info.getSourceManager()) +
           ": ";
  }
  Info.FormatDiagnostic(Text);
  Errors.push_back(
      {Text.str().str(), cureFor(Info, J), enclosingDeviceFunction(), Where});
}

std::vector<Place> ErrorCollector::places() const {
  auto All = llvm::map_range(Errors, [](const Error &E) { return E.Where; });
  return {All.begin(), All.end()};
}

void ErrorCollector::forgiveDeviceCode() {
  llvm::erase_if(Errors, [&](const Error &E) {
    return SkipsDeviceCode && E.Within && !E.Within->isInvalidDecl() &&
           !E.Within->getReturnType()->isUndeducedType() &&
           !hasLaunchInBody(E.Within);
  });
}

ParseErrors ErrorCollector::result(bool AreFatal) const {
  ParseErrors Result{unsigned(Errors.size())};
  if (!Errors.empty())
    std::tie(Result.First, Result.Cure) =
        std::tie(Errors[0].Text, Errors[0].Cure);
  for (const Error &Each : Errors)
    Result.All.push_back(Each.Text);
  Result.AreFatal = AreFatal;
  return Result;
}

const FunctionDecl *ErrorCollector::enclosingDeviceFunction() const {
  const FunctionDecl *Found = nullptr;
  if (Compiler && Compiler->hasSema())
    for (const DeclContext *Scope = Compiler->getSema().CurContext; Scope;
         Scope = Scope->getParent())
      if (const auto *F = dyn_cast<FunctionDecl>(Scope);
          F && runsOnlyOnDevice(F))
        Found = F;
  return Found;
}
