//===- ErrorCollector.h - The errors of a parse ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_ERRORCOLLECTOR_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_ERRORCOLLECTOR_H

#include "Database.h"
#include "DeferredBodies.h"
#include "clang/Frontend/CompilerInstance.h"

namespace launchcheck {

struct ParseErrors {
  unsigned Count = 0;
  std::string First, Cure;
  std::vector<std::string> All;
  /// There was no syntax tree at all.
  bool AreFatal = true;
};

/// Warnings are the business of the project's compiler.
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  ErrorCollector(const Job &J, const ParseOptions &Options)
      : Keywords(Options.Keywords), J(J),
        SkipsDeviceCode(Options.SkipsDeviceCode) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Clang cannot skip the body of a lambda, nor one that gives a return type.
  /// An error there costs the host nothing while the function stays valid.
  void forgiveDeviceCode();

  std::vector<Place> places() const;
  bool empty() const { return Errors.empty(); }
  ParseErrors result(bool AreFatal) const;

  /// Set while the parse lasts.
  const clang::CompilerInstance *Compiler = nullptr;
  const DeferredBodies *Bodies = nullptr;
  /// A body that was parsed late may not be as it would have been.
  bool NeedsFullParse = false;
  /// Those of the options, and any more that the errors ask for.
  MissingKeywords Keywords;
  /// Also one that was harmless, if it is the file's own.
  bool SawError = false;

private:
  struct Error {
    std::string Text, Cure;
    const clang::FunctionDecl *Within;
    Place Where;
  };

  /// The outermost one.
  const clang::FunctionDecl *enclosingDeviceFunction() const;

  const Job &J;
  bool SkipsDeviceCode;
  unsigned LastId = 0;
  std::vector<Error> Errors;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_ERRORCOLLECTOR_H
