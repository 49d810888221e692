//===- Environment.h - Values and memory at the current point -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_ENVIRONMENT_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_ENVIRONMENT_H

#include "Engine/Run.h"
#include "Memory/Memory.h"
#include "Source/Route.h"

namespace launchcheck {

using Arguments = llvm::SmallVector<const Term *, 8>;

/// All that a model may do. Control flow is the Machine's.
class Environment {
public:
  Environment(const Environment &) = delete;

  FileContext &File;
  clang::ASTContext &AST;
  TermBuilder &Terms;

  TermType typeOf(clang::QualType Type) const {
    const clang::Type *Key = Type.getTypePtrOrNull();
    auto &Known = File.Types[reinterpret_cast<uintptr_t>(Key) /
                             clang::TypeAlignment % File.Types.size()];
    if (Key && Known.first != Key)
      Known = {Key, classify(Type)};
    return Key ? Known.second : AggregateType;
  }
  /// A glvalue stands for its address.
  TermType typeOf(const clang::Expr *E) const {
    return E->isGLValue() ? AddressType : typeOf(E->getType());
  }
  const Term *unknown(const clang::Expr *E, Origin From = Origin::Imprecise) {
    return Terms.unknown(typeOf(E), From, E);
  }
  /// Records that a new unknown is within \p Range.
  void bound(const Term *Value, const llvm::ConstantRange &Range);
  /// An unknown in the place of \p Value, whose addresses escape.
  const Term *lose(const Term *Value, TermType Type,
                   Origin From = Origin::Imprecise);
  /// \p Value, with the name that notes give it. A library's names are left
  /// out.
  const Term *named(const Term *Value, const clang::NamedDecl *Variable,
                    const clang::Expr *Source);

  const Term *newObject(const Term *Value);
  const Term *newObject(clang::QualType Type) {
    return newObject(Terms.unknown(typeOf(Type), Origin::Uninitialized));
  }
  const Term *fieldOf(const Term *Address, const clang::FieldDecl *Field);
  const Term *baseOf(const Term *Address, const clang::Type *Base) {
    return Terms.member(Address, keyOf(Base));
  }
  const Term *keyOf(const clang::Type *Base) {
    return Terms.key(Base->getAsCXXRecordDecl()->getCanonicalDecl());
  }
  /// The address \p Count elements on from \p Pointer. A flat one needs their
  /// type.
  const Term *offset(const Term *Pointer, const Term *Count,
                     clang::QualType Element, bool Backwards = false);
  const Term *load(const Term *Address, TermType Type,
                   const clang::Expr *Source = nullptr) {
    return isFlat(Address) ? Terms.unknown(Type, Origin::Input, Source, Address)
                           : Store.load(S, Address, Type, Source);
  }
  void store(const Term *Address, const Term *Value) {
    if (isFlat(Address))
      return escape(Value);
    Store.store(S, Address, Value);
    Presume.endLoan(S, Address);
  }

  /// Null unless a kernel is being run.
  Trace *trace() const { return Out.Traced ? &*Out.Traced : nullptr; }
  bool isFlat(const Term *Address) const {
    return Out.Traced && !Address->hasAddress();
  }
  /// Records an access to an object of \p Type, if its address is flat.
  void noteAccess(AccessKind Kind, const Term *Address, clang::QualType Type,
                  const clang::Expr *Source);
  /// Records where \p Result is computed, and returns it.
  const Term *noteOperation(const Term *Result, const clang::Expr *Source) {
    if (Out.Traced && Result->type().Bits == 32)
      Out.Traced->Operations.try_emplace(Result->canonical(), Source);
    return Result;
  }
  const Term *addBytes(const Term *Flat, uint64_t Bytes);

  /// Unseen code now has every address within \p Value.
  void escape(const Term *Value) { Store.escape(S, Value); }
  /// It has copied what is \p Levels pointers on, and kept none of those.
  void escapeCopy(const Term *Value, unsigned Levels) {
    Store.escapeCopy(S, Value, Levels);
  }
  /// Unseen code has run, so a proof knows nothing of what that can reach.
  void forgetOutside() { Store.forgetOutside(S); }
  /// It was the program's own code, so findings presume nothing of that either.
  void invalidateAll() { Presume.invalidateAll(S); }

  /// As in Presumptions.
  /// \{
  void annotate(const Term *Address, const Term *Note) {
    Presume.annotate(S, Address, Note);
  }
  const Term *recall(const Term *Address, const Term *Key,
                     const Term *Otherwise) {
    return Presume.recall(S, Address, Key, Otherwise);
  }
  /// \}

  /// The compiler evaluates this code, so std::is_constant_evaluated holds.
  bool isConstantEvaluated() const { return InConstant; }
  /// Records a call that sets a kernel's attribute. \p Bytes is null unless
  /// that is known to be the dynamic shared size.
  void changeAttribute(const Term *Kernel, const Term *Bytes,
                       const Term *Status) {
    Out.Changes.push_back(
        {Kernel, Bytes, Status, S.Reached, Out.Visits.size()});
  }
  /// Records why a call into a framework was not judged. Empty means that it
  /// was.
  void leaveUnjudged(const clang::Expr *Call, llvm::StringRef Reason) {
    Out.Loops.emplace_back(Call, Reason);
  }
  const Path *path() const { return S.Reached; }
  /// Adds a condition of the callers, before the outermost function starts.
  void assumeOnEntry(const Term *Condition, bool IsIncidental) {
    S.Reached = Out.Paths.require(S.Reached, Condition, IsIncidental);
  }

  /// Adds to Run::DirectCalls, if this is the outermost function or a lambda in
  /// it, or the call is through a pointer, which only this run may be able to
  /// resolve.
  virtual void noteCall(size_t Number, bool IsIndirect) = 0;
  /// Records that a launch is reached here, and completes \p V.
  virtual void visit(Visit V) = 0;
  /// The same for a launch at the end of \p Way, if the \p Conditions hold.
  void visitBelow(const Visit &V, const Route &Way,
                  llvm::ArrayRef<const Term *> Conditions);
  /// Destroys an object whose addresses have escaped. \p Type is its static
  /// one.
  virtual void destroy(clang::QualType Type) = 0;
  /// Makes a direct call without following it.
  virtual const Term *callUnseen(const clang::CallExpr *Call,
                                 const Arguments &Values) = 0;

  /// Makes a call to a member function as if no model had evaluated it.
  virtual const Term *makeCall(const clang::CallExpr *Call, const Term *This,
                               llvm::ArrayRef<const Term *> Values) = 0;

  /// For the arguments that a model evaluates itself.
  /// \{
  virtual const Term *evaluate(const clang::Expr *E) = 0;
  virtual Arguments evaluateArguments(const clang::CallExpr *Call) = 0;
  /// \}
  /// Makes on the heap the object that \p E initializes. \p Values are the
  /// addresses that the last parameters of its function, \p Within, refer to.
  virtual const Term *allocate(const clang::CXXNewExpr *E,
                               const clang::FunctionDecl *Within,
                               llvm::ArrayRef<const Term *> Values) = 0;

protected:
  Environment(FileContext &File, Run &Out)
      : File(File), AST(File.AST), Terms(Out.Terms), Out(Out),
        Store(Terms, Out.Paths) {}
  ~Environment() = default;

  Run &Out;
  Memory Store;
  Presumptions &Presume = Store.presumptions();
  State S = Store.start();
  /// Counts each time that the path gains a condition which no branch explains.
  size_t Kills = 0;
  bool InConstant = false;

private:
  TermType classify(clang::QualType Type) const;
};

/// Gives the value of a parameter, or with null that of "this". Null means any.
using ArgumentSource =
    llvm::function_ref<const Term *(Environment &, const clang::ParmVarDecl *)>;

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_ENVIRONMENT_H
