//===- Model.h - What the engine is told of libraries ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The engine knows the language, and no function or class by name. All else
// comes through this interface, from the files in Models.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_MODEL_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_MODEL_H

#include "Engine/Environment.h"
#include "launchcheck/Advice/Advice.h"
#include <memory>

namespace launchcheck {

/// What holds of a function whose call no model has evaluated.
struct FunctionTraits {
  /// It is an interface to the driver. Its body is not followed, and it changes
  /// no kernel that it is handed.
  bool IsDriverInterface = false;
  /// Its body is not followed, since it says less than its name does.
  bool IsOpaque = false;
  /// Its body is followed whatever its size, though it is in a library.
  bool CarriesValues = false;
  /// Its body is not followed, though it may launch.
  bool IsNeverFollowed = false;
  /// What a finding may assume of its result and of what it writes. Unset for
  /// any code in another file. Computed becomes Opaque where it is given input.
  std::optional<Origin> Effects;

  enum class Returns : uint8_t {
    /// What a finding takes to be the same whenever it is asked again.
    Answer,
    /// Another value each time.
    Fresh,
    /// An error code, which a finding takes to be 0.
    Status,
    /// Memory that nothing else points to.
    Allocation,
    Input,
    /// An input if its argument is one.
    ConvertedInput,
    /// What a finding takes to be false, where the analysis lost it.
    Rarity
  } Result = Returns::Answer;
  /// What its result, and what it writes, are to advice. A Dimension whose axis
  /// is 0 is a Count.
  std::optional<InputKind> Gives;
  /// It throws unless its arguments suit it.
  bool ChecksArguments = false;
};

struct ClassTraits {
  /// Its code never looks beyond the object. As a field it is kept as outside
  /// memory, so that using it leaves the fields beside it known.
  bool IsSelfContained = false;
  /// The code that builds one keeps no pointer to it.
  bool KeepsNoAddress = false;
  /// Its destructor only destroys the object that it points to.
  bool IsOwner = false;
};

/// A model overrides what it knows of. Null or false means that it does not
/// know the code, and has changed nothing.
///
/// Proofs rest on a model's results, so each must hold for every input, in
/// every version of the library. Where it may not, give an unknown.
class Model {
public:
  virtual ~Model() = default;

  /// Whether it may know a call of that function. If not, it is asked about
  /// none, which saves most of a call's cost.
  virtual bool concerns(const clang::FunctionDecl *) const { return true; }
  virtual bool concernsIndirectCalls() const { return false; }

  /// The result of a direct call. \p Values has the arguments, each glvalue and
  /// record by its address. The model must apply every write that the call
  /// makes, and let each address escape that the callee keeps.
  virtual const Term *call(Environment &, const clang::CallExpr *,
                           llvm::ArrayRef<const Term *> /*Values*/) const {
    return nullptr;
  }
  /// The same for a member function, whose object is at \p This.
  virtual const Term *
  callMethod(Environment &, const clang::CallExpr *, const Term * /*This*/,
             llvm::ArrayRef<const Term *> /*Values*/) const {
    return nullptr;
  }

  /// The same for any call, with the arguments left for the model to evaluate.
  virtual const Term *intercept(Environment &, const clang::CallExpr *) const {
    return nullptr;
  }
  /// Sees each call that no model has evaluated, before it is made. The result
  /// is what the callee returns or constructs if it is not followed. Its other
  /// effects stay unknown, but that a constructor keeps no address of its
  /// object.
  virtual const Term *foresee(Environment &, const clang::Expr * /*Call*/,
                              const clang::FunctionDecl *,
                              const Term * /*This*/,
                              llvm::ArrayRef<const Term *> /*Values*/) const {
    return nullptr;
  }

  /// The value that a global has throughout the run.
  virtual const Term *valueOfGlobal(Environment &, const clang::VarDecl *,
                                    const clang::Expr * /*FirstUse*/) const {
    return nullptr;
  }

  /// Runs a constructor that is not trivial, arguments included.
  virtual bool construct(Environment &, const Term * /*Address*/,
                         const clang::CXXConstructExpr *) const {
    return false;
  }
  /// The items that a loop over \p Range is sure to get.
  virtual const clang::InitListExpr *
  itemsOf(const clang::Expr * /*Range*/) const {
    return nullptr;
  }

  virtual void describeFunction(const clang::FunctionDecl *,
                                FunctionTraits &) const {}
  virtual void describeClass(const clang::CXXRecordDecl *,
                             ClassTraits &) const {}
};

struct ModelList {
  /// Calls \p Method of each model in turn, until one answers.
  template <typename Result, typename... Parameters, typename... Arguments>
  Result ask(Result (Model::*Method)(Parameters...) const,
             Arguments &&...Each) const {
    for (const Model *Asked : Members)
      if (Result Answer = (Asked->*Method)(Each...))
        return Answer;
    return {};
  }

  llvm::SmallVector<const Model *> Members;
};

class ModelSet : public ModelList {
public:
  /// All are added before any is asked.
  void add(std::unique_ptr<Model> New) {
    Members.push_back(Models.emplace_back(std::move(New)).get());
  }

  /// Those that \p Callee concerns. It is null for a call through a pointer.
  const ModelList &about(const clang::FunctionDecl *Callee) {
    std::unique_ptr<ModelList> &List = Concerned[Callee];
    if (!List) {
      List = std::make_unique<ModelList>();
      llvm::copy_if(Members, std::back_inserter(List->Members),
                    [&](const Model *Each) {
                      return Callee ? Each->concerns(Callee)
                                    : Each->concernsIndirectCalls();
                    });
    }
    return *List;
  }

  /// Null has the default traits.
  /// \{
  FunctionTraits traits(const clang::FunctionDecl *F) {
    return describe(F, Functions, &Model::describeFunction);
  }
  ClassTraits traits(const clang::CXXRecordDecl *Class) {
    return describe(Class, Classes, &Model::describeClass);
  }
  /// \}

private:
  template <typename Key, typename Traits, typename Describe>
  Traits describe(Key Subject, llvm::DenseMap<Key, Traits> &Known,
                  Describe Method) {
    if (!Subject)
      return {};
    auto [It, IsNew] = Known.try_emplace(Subject);
    if (IsNew)
      for (const std::unique_ptr<Model> &Asked : Models)
        (*Asked.*Method)(Subject, It->second);
    return It->second;
  }

  llvm::SmallVector<std::unique_ptr<Model>, 16> Models;
  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<ModelList>>
      Concerned;
  llvm::DenseMap<const clang::FunctionDecl *, FunctionTraits> Functions;
  llvm::DenseMap<const clang::CXXRecordDecl *, ClassTraits> Classes;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_MODEL_H
