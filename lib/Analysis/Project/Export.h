//===- Export.h - Terms, as the nodes of a summary ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_PROJECT_EXPORT_H
#define LAUNCHCHECK_LIB_ANALYSIS_PROJECT_EXPORT_H

#include "Engine/Run.h"
#include "Project/Summary.h"
#include "Project/Symbols.h"

namespace launchcheck {

/// A call, as it was when it was made.
struct PendingCall {
  const clang::Expr *Call;
  const clang::FunctionDecl *Callee;
  struct Argument {
    std::string Step;
    /// The pointee is null if there is none, or another argument may share it.
    const Term *Value, *Pointee;
  };
  llvm::SmallVector<Argument, 4> Arguments;
  const Path *Reached;
  /// What the unknown that stands for its result was computed from, or null.
  const Term *Inputs = nullptr;
};

/// Serves one run.
class Exporter {
public:
  Exporter(summary::File &Out, const FileContext &File, Symbols &Names,
           const clang::FunctionDecl *Root = nullptr,
           llvm::ArrayRef<PendingCall> Calls = {});

  summary::NodeId node(const Term *T);
  summary::NodeId node(const Path *P);
  /// The position in the summary of one of the run's calls.
  uint32_t call(size_t Position);

private:
  /// A part of something that other files may know.
  struct Reference {
    summary::Node::KindType Kind;
    std::string Path;
    size_t Call = 0;
    /// Unseen code has run since it had that value.
    bool IsStale = false;
  };

  summary::NodeId add(summary::Node N);
  /// Only a presumption, if a condition on \p Reached may be its guard.
  summary::NodeId argument(const Term *Value, const Path *Reached);
  summary::NodeId convert(const Term *T);
  summary::NodeId convertUnknown(const UnknownTerm *U);
  std::optional<Reference> referenceOf(const Term *T);

  summary::File &Out;
  const FileContext &File;
  Symbols &Names;
  const clang::FunctionDecl *Root;
  llvm::ArrayRef<PendingCall> Calls;
  /// The value that is being exported, as it was written, which names its
  /// inputs.
  const Term *Written = nullptr;
  llvm::DenseMap<const Term *, size_t> CallsByInputs;
  llvm::DenseMap<size_t, uint32_t> ExportedCalls;
  llvm::DenseMap<const void *, summary::NodeId> Exported;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_PROJECT_EXPORT_H
