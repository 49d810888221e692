//===- Linker.h - Which definition a name stands for ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_LINKER_H
#define LAUNCHCHECK_LIB_PTX_LINKER_H

#include "Function.h"
#include <deque>
#include <map>

namespace launchcheck::ptx {

/// A kernel, and all that it uses.
struct Reach {
  /// Each comes after those that it calls, so the kernel is last.
  std::vector<Function> Functions;
  /// The variables, and the driver's functions.
  std::vector<const Symbol *> Others;
};

/// Under -rdc a kernel's code is in several modules. This finds what the
/// device linker chose, and fails where that cannot be known.
class Linker {
public:
  Linker(const std::vector<std::string_view> &Images, Target For);

  [[nodiscard]] Failure gather(std::string_view Kernel, Reach &Out);

private:
  struct Unit {
    Origins From;
    /// One for each candidate. A twin is made from the first, and only of what
    /// is the same in all.
    std::deque<Module> Texts;
    bool IsParsed = false;
    Failure Problem;
  };
  struct Definitions {
    std::vector<const Symbol *> All;
    /// Code without PTX that has the name, if there is any.
    const Origins *Unseen = nullptr;
  };

  Failure findAll(std::string_view Name, Definitions &Out);
  static Failure compareCandidates(const Unit &U, std::string_view Name);
  Failure resolve(const Symbol &Declared, const Symbol *&Out);
  Failure visit(const Symbol &S, Reach &Out,
                std::map<const Symbol *, bool> &IsFinished, unsigned Depth);

  std::deque<Unit> Units;
  Failure Unreadable;
  std::map<std::string_view, const Symbol *> Resolved;
};

/// Whether \p S is a constant that the compiler made, such as a string literal.
/// A twin can have its own copy.
bool isLiteral(const Symbol &S);

/// Text that is equal for two files' copies of a function only if they do the
/// same. Each file's private variable is a thing of its own.
std::string outline(const Symbol &S);

/// The same for two texts of one file, where a name means the same in both.
std::string outlineByNames(const Symbol &S);

/// Whether \p S is a variable that a twin has to share with its kernel.
inline bool isSharedWithKernel(const Symbol &S) {
  return (S.Space == ".global" || S.Space == ".const") && !isLiteral(S);
}

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_LINKER_H
