//===- OtherFiles.h - The project's values, in one file's runs ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_OTHERFILES_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_OTHERFILES_H

#include "Engine/Model.h"
#include "Project/Import.h"
#include "Project/PossibleFaults.h"
#include "Project/Symbols.h"
#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

/// The database does not say what links with what, so no run that has these
/// values may prove anything.
class OtherFiles {
public:
  OtherFiles(Links &Others, std::vector<PossibleFault> PossibleFaults)
      : Others(Others), PossibleFaults(std::move(PossibleFaults)) {}

  /// It gives results, objects and globals.
  std::unique_ptr<Model> createModel(clang::ASTContext &AST);

  std::optional<uint64_t> largestOptIn(const clang::FunctionDecl *Kernel);
  const Footprint *footprintOf(const clang::FunctionDecl *Kernel) {
    return Others.footprintOf(Names->of(Kernel));
  }
  /// Whether the files are a whole program, so that nothing else can opt in.
  bool areWholeProgram() { return Others.seesEverything(); }

  /// Adds a note on each definition in another file that gives a size at fault.
  void explain(Diagnosis &D, const Visit &V);

  /// Runs each function that may fail with the values of its callers. The notes
  /// name those calls, and the rules are those silenced at the outermost.
  void interpretCalled(
      FileContext &File,
      llvm::function_ref<void(const Run &, llvm::ArrayRef<Note>, RuleSet)>
          Consume);

private:
  Links &Others;
  std::vector<PossibleFault> PossibleFaults;
  std::optional<Symbols> Names;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_OTHERFILES_H
