//===- ParseAction.h - How Clang's front end is run -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSEACTION_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSEACTION_H

#include "ErrorCollector.h"
#include "KnownLibraries.h"
#include "launchcheck/Analysis/ArchDependence.h"
#include "clang/Frontend/FrontendAction.h"

namespace launchcheck {

using TreeUser = llvm::function_ref<void(
    clang::ASTContext &, const ArchDependence &, llvm::ArrayRef<Place> Errors)>;

/// Parses in the dialect of the job's compiler, and skips what the options
/// allow.
class ParseAction : public clang::ASTFrontendAction {
public:
  ParseAction(const Job &J, const ParseOptions &Options, TreeUser Use,
              ErrorCollector &Errors)
      : J(J), Options(Options), Use(Use), Errors(Errors) {}

protected:
  bool BeginInvocation(clang::CompilerInstance &Compiler) override;
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler,
                    llvm::StringRef) override;
  void EndSourceFileAction() override;

  const Job &J;
  const ParseOptions &Options;
  TreeUser Use;
  ErrorCollector &Errors;
  std::shared_ptr<ArchDependence> Arch;
  std::optional<KnownLibraries> Libraries;
};

/// The whole command of a parse.
std::vector<std::string> commandFor(const Job &J, const ParseOptions &Options);

void runAction(const Job &J, const ParseOptions &Options,
               std::unique_ptr<clang::FrontendAction> Action,
               ErrorCollector &Errors);

/// \p Lines, for which the macro \p Name is undefined at first.
std::string withMacroRestored(llvm::StringRef Name, const llvm::Twine &Lines);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_PARSEACTION_H
