//===- Launches.h - A launch as it is written -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_LAUNCHES_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_LAUNCHES_H

#include "Fixes/FixBuilder.h"

namespace launchcheck {

/// The text of one launch. Templates and macros make many sites of it.
struct WrittenLaunch {
  llvm::SmallVector<const LaunchSite *, 1> Sites;

  const LaunchSite &first() const { return *Sites.front(); }
};

/// What \p Site launches, also through a variable that never changes, or null.
const clang::FunctionDecl *kernelOf(const LaunchSite &Site, const Syntax &Tree);

/// "Size", or 65535 if that is less. A size that was negative stays so, and its
/// launch still fails.
std::string atMostLimit(llvm::StringRef Size, const FixContext &File,
                        clang::FileID Where);

/// Puts statements around a <<<>>>, and keeps it one statement.
class LaunchRewriter {
public:
  /// With \p OnlyPrepares, the launch stays as it is, and all lines come before
  /// it. It may then be a call of cudaLaunchKernel too.
  LaunchRewriter(FixBuilder &Fix, const WrittenLaunch &Launch,
                 bool OnlyPrepares = false);

  /// Moves what would notice being skipped into variables before the launch.
  /// With \p Repeats, also what would notice being repeated.
  void evaluateOnce(bool Repeats);

  /// Text for an operand between the chevrons that can be read many times.
  std::string valueOf(Operand Part);
  /// The same as a name, of a dim3.
  std::string sizesOf(Operand Part);
  std::array<std::string, 3> fieldsOf(Operand Part) {
    std::string Sizes = sizesOf(Part);
    return {Sizes + ".x", Sizes + ".y", Sizes + ".z"};
  }
  /// Whether the operand is a number, from which the launch makes a dim3.
  bool isNumber(Operand Part) const;
  /// The text that names the kernel.
  Span callee();

  void setGrid(const llvm::Twine &Text);
  void addArguments(const llvm::Twine &Text);

  /// For a variable that lasts as long as the statements that are opened.
  std::string freshName(llvm::StringRef First, llvm::StringRef Second = "");
  /// For one that may be declared beside the launch.
  std::string declare(llvm::StringRef First, llvm::StringRef Second = "");
  /// Each comes after those before it, and before the launch.
  /// \{
  void addLine(const llvm::Twine &Text);
  void open(const llvm::Twine &Head);
  void close();
  /// \}

  void finish();

  clang::FileID file() const { return Whole.File; }

private:
  /// The operands between the chevrons come first, and then the arguments.
  static constexpr unsigned FirstArgument = 4;
  static const clang::Expr *operandAt(const LaunchSite &Site,
                                      unsigned Position);
  bool holdsForAny(unsigned Position,
                   llvm::function_ref<bool(const clang::Expr *)> Test) const;
  bool isRedefinedAt(clang::FileID File, const RawToken &Use) const;
  void checkMacros();
  void extendToStatement();
  Span spanAt(unsigned Position);
  std::string nameFor(unsigned Position) const;
  bool readsArgumentsObject(unsigned Position) const;
  const std::string &hoist(unsigned Position, bool AsDim3 = false);
  const clang::Stmt *enclosingStatement(const LaunchSite &Site) const;
  bool needsBlock() const;

  FixBuilder &Fix;
  const WrittenLaunch &Launch;
  clang::SourceLocation Chevrons;
  Span Whole;
  unsigned Operands = FirstArgument;
  bool IsInMacro = false, IsCall = false;

  struct Line {
    unsigned Depth;
    std::string Text;
  };
  /// The variables that stand for operands, by position.
  std::map<unsigned, std::pair<std::string, std::string>> Hoisted;
  std::vector<Line> Lines;
  unsigned Depth = 0;
  std::string Grid;
  llvm::StringSet<> Names;
  llvm::SmallVector<std::string, 2> Declared;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_LAUNCHES_H
