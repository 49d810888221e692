//===- Interpreter.h - Runs host code on symbolic values ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The interpreter walks the AST once in execution order. It joins the arms of
// a branch into select terms, so it does not enumerate paths. Whatever it does
// not model becomes unknown, and whatever costs too much ends the run.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INTERPRETER_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INTERPRETER_H

#include "Engine/Run.h"
#include "Source/Attributes.h"
#include "Source/KnownFunctions.h"
#include "clang/AST/StmtCXX.h"
#include <map>

namespace launchcheck {

/// docs/analysis.md states these.
namespace budget {
inline constexpr uint64_t StepsPerRun = 50000;
/// Added for each node of the function's own body, so that time stays linear.
inline constexpr uint64_t StepsPerNode = 40;
inline constexpr uint64_t StepsPerHelper = 3000;
inline constexpr uint64_t SweepsPerStep = 16;
inline constexpr unsigned CallDepth = 32;
inline constexpr unsigned Nesting = 600;
inline constexpr unsigned Iterations = 256;
/// Of a loop whose condition is not known.
inline constexpr unsigned UncertainIterations = 12;
inline constexpr unsigned WideningRounds = 10;
inline constexpr unsigned ArrayElements = 64;
} // namespace budget

/// Whether the call picks its function by the dynamic type.
bool isDispatched(const clang::Expr *E, const clang::FunctionDecl *Callee);

/// Whether \p F or its callees throw or end the program: on any path, or with
/// \p Always on the straight one.
bool mayNotReturn(const clang::FunctionDecl *F, bool Always,
                  unsigned Depth = 0);

inline bool isPassedByAddress(const clang::Expr *Argument) {
  return Argument->isPRValue() && Argument->getType()->isRecordType();
}

struct UnseenCall {
  const clang::Expr *Call;
  const clang::FunctionDecl *Callee;
  const Term *This;
  llvm::ArrayRef<const Term *> Values;
  /// The function pointer, if there is no callee.
  const Term *Target = nullptr;
};

class Interpreter {
public:
  Interpreter(FileContext &File, Run &Out)
      : File(File), AST(File.AST), Out(Out), Terms(Out.Terms),
        Store(Out.Store) {}

  void runFunction(const clang::FunctionDecl *Root);
  void runSite(const LaunchSite &Site);

private:
  using Arguments = llvm::SmallVector<const Term *, 8>;
  using States = llvm::SmallVector<State, 2>;

  struct Frame {
    const CallFrame *Trace = nullptr;
    /// The address of each variable, or of what it refers to.
    llvm::SmallDenseMap<const clang::ValueDecl *, const Term *, 8> Variables;
    const Term *This = nullptr;
    llvm::SmallVector<std::pair<State, const Term *>, 2> Returns;
    llvm::SmallVector<std::pair<State, const clang::LabelDecl *>, 0> Gotos;
    States *Breaks = nullptr, *Continues = nullptr;
    /// Leaving a scope may run a destructor, which is unseen code.
    bool HasDestructors = false;
    /// For each live object whose destructor is the program's own code, whether
    /// that may end the program.
    llvm::SmallVector<bool, 4> OwnDestructors;
  };

  // Interpreter.cpp
  bool step();
  void giveUp();
  /// The program does not continue from here.
  void kill();
  /// No finding may take it that the program continues from here.
  void doubtPath();
  TermType typeOf(clang::QualType Type) const;
  TermType typeOf(const clang::Expr *E) const {
    return E->isGLValue() ? PointerType : typeOf(E->getType());
  }
  const Term *unknown(const clang::Expr *E, Origin From = Origin::Imprecise) {
    return Terms.unknown(typeOf(E), From, E);
  }
  const Term *newObject(const Term *Value);
  const Term *fieldOf(const Term *Address, const clang::FieldDecl *Field);
  const Term *named(const Term *Value, const clang::NamedDecl *Variable,
                    const clang::Expr *Source);
  const Term *lose(const Term *Value, TermType Type);
  void bound(const Term *Value, const llvm::ConstantRange &Range);

  /// A count that stays the same while all control flows on to the next point.
  size_t departures() const;
  /// Joins \p Others into the current state. If no control has left since
  /// \p Entry, its conditions are all that hold.
  void rejoin(States &Others, const Path *Entry, size_t DeparturesAtEntry);
  bool variesByTarget(const clang::FunctionDecl *F) const;
  /// Joins the arms of a branch that was entered at \p Entry.
  void joinArms(const State &First, const Path *Entry, size_t JumpsAtEntry,
                const Term **InFirst = nullptr);
  /// The returns, breaks and the like that are on their way.
  size_t jumps() const;

  // Expressions.cpp. A glvalue evaluates to its address.
  const Term *evaluate(const clang::Expr *E);
  const Term *dispatch(const clang::Expr *E);
  const Term *condition(const clang::Expr *E) {
    return Terms.truth(evaluate(E));
  }
  const Term *read(const clang::Expr *LValue, const Term *Address);
  const Term *evaluateConstant(const clang::Expr *E);
  const Term *evaluateOther(const clang::Expr *E);
  const Term *evaluateName(const clang::Expr *E, const clang::ValueDecl *D);
  const Term *evaluateMember(const clang::MemberExpr *E);
  const Term *evaluateCast(const clang::CastExpr *E);
  const Term *evaluateClassCast(const clang::CastExpr *E, const Term *Address);
  const Term *evaluateUnary(const clang::UnaryOperator *E);
  const Term *evaluateBinary(const clang::BinaryOperator *E);
  const Term *evaluateAssignment(const clang::BinaryOperator *E);
  const Term *offset(const Term *Pointer, const Term *Count,
                     bool Backwards = false);
  const Term *choose(const Term *Condition,
                     llvm::function_ref<const Term *()> IfTrue,
                     llvm::function_ref<const Term *()> IfFalse);

  // Initializers.cpp
  void declare(const clang::VarDecl *Variable);
  void initialize(const Term *Address, const clang::Expr *E,
                  const clang::NamedDecl *Name = nullptr);
  void initializeField(const Term *Record, const clang::FieldDecl *Field,
                       const clang::Expr *E);
  void initializeList(const Term *Address, const clang::Expr *List,
                      llvm::ArrayRef<clang::Expr *> Items,
                      const clang::FieldDecl *UnionField,
                      const clang::Expr *Filler);
  void construct(const Term *Address, const clang::CXXConstructExpr *E);
  void constructInherited(const Term *Address,
                          const clang::CXXInheritedCtorInitExpr *E);
  const Term *evaluateNew(const clang::CXXNewExpr *E);
  void runMemberInitializers(const clang::CXXConstructorDecl *Constructor);
  const Term *temporary(const clang::Expr *E);
  void expectDestructor(const Term *Address, clang::QualType Type);
  /// Ends the objects made since Frame::OwnDestructors had \p Outer entries.
  void runDestructors(unsigned Outer);
  /// Their effects, for a jump, after which other paths still have the objects.
  void doubtDestructors(unsigned Outer);
  const Term *
  evaluateInitializerList(const clang::CXXStdInitializerListExpr *E);
  // Globals.cpp
  const Term *globalAddress(const clang::VarDecl *Variable);
  const Term *initialValue(const clang::VarDecl *Variable);
  const Term *presumedValue(const clang::VarDecl *Variable);
  const Term *fromConstant(const clang::APValue &Value, clang::QualType Type);

  // Statements.cpp
  void execute(const clang::Stmt *Statement);
  void executeBlock(
      const clang::CompoundStmt *Block,
      llvm::function_ref<void(const clang::SwitchCase *)> AtCase = nullptr);
  void executeIf(const clang::IfStmt *If);
  void executeSwitch(const clang::SwitchStmt *Switch);
  void executeTry(const clang::CXXTryStmt *Try);
  State leave();

  // Loops.cpp
  struct Loop {
    const clang::Stmt *Whole, *Declaration;
    const clang::Expr *Condition;
    const clang::Stmt *Element, *Body;
    const clang::Expr *Increment;
  };
  struct LoopEffects;
  void executeLoop(const Loop &L);
  /// Returns false unless the loop is over a vector of constants.
  bool executeListLoop(const clang::CXXForRangeStmt *For);
  const Term *iterate(const Loop &L, States &Exits, bool IsFirst = false);
  bool unroll(const Loop &L);
  void summarize(const Loop &L);
  State skip(const Loop &L);
  const Term *survival(const State &Head, const Term *Test, size_t Exits);
  void applyEffects(const LoopEffects &Effects);
  bool widen(LoopEffects &Effects, const Term *Address, const Term *AtHead,
             const Term *AtEnd);
  void tryLaterIterations(const Loop &L, const LoopEffects &Effects,
                          const State &Entry, State Head, State End,
                          const Term *Test, size_t FirstVisit);

  // Calls.cpp
  const Term *evaluateCall(const clang::CallExpr *Call);
  /// A record that is passed by value is given by its address.
  Arguments evaluateArguments(llvm::ArrayRef<const clang::Expr *> Expressions);
  const Term *call(const clang::Expr *Call, const clang::FunctionDecl *Callee,
                   const Term *This,
                   llvm::ArrayRef<const clang::Expr *> Sources,
                   const Arguments &Values);
  const clang::FunctionDecl *
  bodyToFollow(const clang::FunctionDecl *Callee) const;
  const Term *runBody(const clang::FunctionDecl *Function,
                      const clang::Expr *Call, Frame &New);
  void bindCaptures(const clang::CXXRecordDecl *Closure);
  const Term *libraryResult(const Term *Result, const clang::Expr *Call,
                            const clang::FunctionDecl *Callee);

  // UnseenCalls.cpp
  const Term *callUnseen(const UnseenCall &C);
  /// What a finding may assume of the call's result, and of what it writes.
  Origin originOf(const UnseenCall &C);
  bool readsInput(const UnseenCall &C);
  void presumeEffects(const UnseenCall &C, Origin From);
  const Term *asAnsweredBefore(const UnseenCall &C, const Term *Answer);
  const Term *newAllocation(const clang::Expr *E);

  // Library.cpp. The result is null for a function that is not modelled.
  const Term *modelCall(const clang::CallExpr *Call, const Arguments &Values);
  const Term *modelOutputCall(const clang::CallExpr *Call);
  const Term *modelMath(llvm::StringRef Name, const clang::CallExpr *Call,
                        const Arguments &Values);
  const Term *modelCuda(llvm::StringRef Name, const clang::CallExpr *Call,
                        const Arguments &Values);
  const Term *deviceValue(const clang::Expr *Call, TermType Type, uint64_t Low,
                          uint64_t High);
  const Term *deviceProperties(const clang::CallExpr *Call);
  void setOnSuccess(const Term *Status, const Term *Address, const Term *Value);

  // Launches.cpp
  const Term *evaluateLaunch(const LaunchSite &Site);
  /// A pointer to a CUDA structure, and its type.
  struct Structure {
    const Term *Address;
    const clang::RecordDecl *Type;
  };
  Structure part(Structure Whole, llvm::StringRef Name);
  const Term *readField(Structure Whole, llvm::StringRef Name, TermType Type);
  Axes readAxes(Structure Whole, llvm::StringRef Prefix,
                llvm::StringRef Letters);
  void readConfiguration(Structure Config, Visit &V);
  void readAttributes(Structure Config, Visit &V);

  FileContext &File;
  clang::ASTContext &AST;
  Run &Out;
  TermBuilder &Terms;
  Memory &Store;
  Presumptions &Presume = Store.presumptions();

  State S;
  Frame *Current = nullptr;
  struct Global {
    const Term *Constant, *Address;
  };
  llvm::DenseMap<const clang::VarDecl *, Global> Globals;
  std::map<llvm::FoldingSetNodeID, const Term *> Answers;
  /// The loops that could not be unrolled, and whether each launched.
  llvm::SmallDenseMap<const clang::Stmt *, bool, 8> LongLoops;
  uint64_t Steps = 0, StepLimit = budget::StepsPerRun;
  size_t Kills = 0;
  unsigned Nesting = 0, LoopDepth = 0;
  bool Exhausted = false;
  /// The compiler evaluates this code, so std::is_constant_evaluated holds.
  bool InConstant = false;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_INTERPRETER_H
