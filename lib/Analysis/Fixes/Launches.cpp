//===- Launches.cpp - A launch as it is written ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Launches.h"
#include "Fixes/Effects.h"
#include "Source/Accesses.h"
#include "Source/Callees.h"
#include "Source/KnownFunctions.h"
#include "launchcheck/Rules/Text.h"
#include <set>

using namespace clang;
using namespace launchcheck;

static const Expr *calleeOf(const LaunchSite &Site) {
  return Site.Form == LaunchForm::Chevrons ? Site.Call->getCallee()
                                           : Site.Call->getArg(0);
}

const FunctionDecl *launchcheck::kernelOf(const LaunchSite &Site,
                                          const Syntax &Tree) {
  if (Site.Form != LaunchForm::Chevrons && Site.Form != LaunchForm::Runtime)
    return nullptr;
  const Expr *Callee = calleeOf(Site);
  if (const Expr *Value = Tree.definitionOf(asLocal(Callee)))
    Callee = Value;
  Callee = Site.Form == LaunchForm::Chevrons ? Callee->IgnoreParenImpCasts()
                                             : stripped(Callee);
  if (const auto *Address = dyn_cast<UnaryOperator>(Callee))
    Callee = Address->getSubExpr()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Callee);
  return Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
}

std::string launchcheck::atMostLimit(StringRef Size, const FixContext &File,
                                     FileID Where) {
  uint64_t Limit = Device().MaxGrid[1];
  // A new #include would not be safe in every file.
  return File.says(Where, {"include", "<", "algorithm"}) ||
                 File.says(Where, {"std", "::", "min"})
             ? concat("std::min<int>(", Size.str(), ", ", Limit, ")")
             : concat("int(", Size.str(), ") > ", Limit, " ? ", Limit, " : ",
                      Size.str());
}

static unsigned positionOf(Operand Part) {
  return Part == Operand::Shared ? 2 : Part == Operand::Block;
}

/// Without what Clang adds to make a parameter of it.
static const Expr *asWritten(const Expr *E) {
  E = E->IgnoreImplicitAsWritten();
  const auto *Made = dyn_cast<CXXConstructExpr>(E);
  return Made && Made->getNumArgs() && !isa<CXXTemporaryObjectExpr>(Made) &&
                 Made->getParenOrBraceRange().isInvalid()
             ? asWritten(Made->getArg(0))
             : E;
}

/// As in "grid" or "plan.grid".
static bool isName(const Expr *E) {
  E = E->IgnoreImpCasts();
  const auto *Member = dyn_cast<MemberExpr>(E);
  return Member ? isName(Member->getBase()) : isa<DeclRefExpr, CXXThisExpr>(E);
}

LaunchRewriter::LaunchRewriter(FixBuilder &Fix, const WrittenLaunch &Launch,
                               bool OnlyPrepares)
    : Fix(Fix), Launch(Launch), Chevrons(Launch.first().anchor()),
      Whole{Fix.File.SM.getMainFileID()} {
  const LaunchSite &First = Launch.first();
  IsCall = First.Form != LaunchForm::Chevrons;
  if (IsCall && !(OnlyPrepares && First.Form == LaunchForm::Runtime)) {
    Fix.refuse("the launch is not written with <<<>>>");
    Operands = 0;
    return;
  }
  IsInMacro = Fix.File.SM.getTopMacroCallerLoc(Chevrons).isMacroID();
  Whole = Fix.span(First.Call->getSourceRange(), Chevrons);
  for (const LaunchSite *Site : Launch.Sites) {
    if (!Site->Within || (!IsCall && !enclosingStatement(*Site)))
      Fix.refuse("the launch is not a statement of its own");
    else if (outsideLambdas(Site->Within)->hasAttr<CUDAGlobalAttr>() ||
             outsideLambdas(Site->Within)->hasAttr<CUDADeviceAttr>())
      Fix.refuse("the launch may run on the device");
    if (Site->Within)
      Fix.RestsOn.insert(outsideLambdas(Site->Within)->getCanonicalDecl());
    if (!IsCall)
      Operands = std::max(Operands, FirstArgument + Site->Call->getNumArgs());
    if (OnlyPrepares && effectsOf(calleeOf(*Site), Fix.File.Calls.Users).Acts)
      Fix.refuse("choosing the kernel may have an effect");
  }
  if (IsCall && !Fix.isRefused())
    extendToStatement();
  if (hasDirective(Fix.File.Text.in(Whole)))
    Fix.refuse("there is a preprocessor directive within the launch");
  if (IsInMacro)
    checkMacros();
  if (Fix.isRefused())
    Operands = 0;
}

/// A call is mostly within a macro that tests its result, so only the text
/// shows where the statement starts.
void LaunchRewriter::extendToStatement() {
  const RawToken *First = Fix.File.Text.in(Whole).begin();
  while (First[-1].isOneOf({"(", "=", "::"}) ||
         (First[-1].isWord() &&
          !First[-1].isOneOf({"do", "else", "for", "while"})))
    --First;
  if (IsInMacro || !First[-1].isOneOf({";", "{", "}"}))
    Fix.refuse("the call does not start a statement of a block");
  Whole.Begin = First->Offset;
}

/// Files that use one name for many launches undefine it after each.
bool LaunchRewriter::isRedefinedAt(FileID File, const RawToken &Use) const {
  auto [Begin, End] = std::minmax(Whole.Begin, Use.Offset);
  return File == Whole.File &&
         hasPhrase(Fix.File.Text.in({File, Begin, End}), {"undef", Use.Text});
}

/// An expansion that no parse has may launch any kernel with any operands.
void LaunchRewriter::checkMacros() {
  const SourceManager &SM = Fix.File.SM;
  llvm::DenseSet<const char *> Expanded;
  std::set<StringRef> Macros;
  for (const LaunchSite *Site : Launch.Sites)
    for (SourceLocation Loc = SM.getTopMacroCallerLoc(Site->anchor());
         Loc.isMacroID(); Loc = SM.getTopMacroCallerLoc(Loc)) {
      Loc = SM.getImmediateExpansionRange(Loc).getBegin();
      const char *Name = SM.getCharacterData(Loc);
      Expanded.insert(Name);
      Macros.emplace(Name,
                     Lexer::MeasureTokenLength(SM.getSpellingLoc(Loc), SM,
                                               Fix.File.AST.getLangOpts()));
    }
  for (StringRef Name : Macros) {
    ChangedName Change{Name.str(), Fix.File.pathOf(Whole.File)};
    for (FileID Each : Fix.File.Text.files())
      for (const RawToken &T : Fix.File.Text.of(Each)) {
        if (T.Text != Name)
          continue;
        Change.Seen.push_back(Fix.File.pathOf(Each));
        if (!Expanded.contains(T.Text.begin()) &&
            !(&T)[-1].isOneOf({"define", "undef", "ifdef", "ifndef"}) &&
            !isRedefinedAt(Each, T))
          Fix.refuse("the macro '" + Name +
                     "' also has a use that is not seen");
      }
    Fix.Changed.push_back(std::move(Change));
  }
}

const Stmt *LaunchRewriter::enclosingStatement(const LaunchSite &Site) const {
  const Syntax &Tree = Fix.File.Tree;
  const Stmt *Own = Site.Call;
  if (isa_and_nonnull<ExprWithCleanups>(Tree.parent(Own)))
    Own = Tree.parent(Own);
  const Stmt *Outer = Tree.parent(Own);
  if (const auto *If = dyn_cast_or_null<IfStmt>(Outer))
    return If->getInit() == Own ? nullptr : Outer;
  if (const auto *For = dyn_cast_or_null<ForStmt>(Outer))
    return For->getBody() == Own ? Outer : nullptr;
  return isa_and_nonnull<CompoundStmt, CXXForRangeStmt, DoStmt, LabelStmt,
                         SwitchCase, WhileStmt>(Outer)
             ? Outer
             : nullptr;
}

const Expr *LaunchRewriter::operandAt(const LaunchSite &Site,
                                      unsigned Position) {
  if (Site.Form == LaunchForm::Runtime)
    return Site.Call->getArg(Position + (Position < 2 ? 1 : 2));
  const CallExpr *Call =
      Position < FirstArgument ? Site.configuration() : Site.Call;
  if (Position >= FirstArgument)
    Position -= FirstArgument;
  return Position < Call->getNumArgs() ? Call->getArg(Position) : nullptr;
}

bool LaunchRewriter::holdsForAny(
    unsigned Position, llvm::function_ref<bool(const Expr *)> Test) const {
  return Position < Operands && llvm::any_of(
                                    Launch.Sites,
                                    [&](const LaunchSite *Site) {
                                      const Expr *E =
                                          operandAt(*Site, Position);
                                      return E && Test(E);
                                    });
}

Span LaunchRewriter::spanAt(unsigned Position) {
  const Expr *E = operandAt(Launch.first(), Position);
  if (!E || isa<CXXDefaultArgExpr>(E))
    Fix.refuse("a default argument of the launch has an effect");
  return Fix.isRefused() ? Whole : Fix.span(E->getSourceRange(), Chevrons);
}

Span LaunchRewriter::callee() {
  return Fix.span(calleeOf(Launch.first())->getSourceRange(), Chevrons);
}

std::string LaunchRewriter::freshName(StringRef First, StringRef Second) {
  // The name has to be free wherever a macro puts the launch.
  for (std::string Name; !Fix.isRefused(); Names.insert(Name)) {
    auto FreshIn = [&](const LaunchSite *Site) {
      return Fix.freshName(First, Second, Site->Within, Names);
    };
    Name = FreshIn(Launch.Sites.front());
    if (llvm::none_of(Launch.Sites, [&](const LaunchSite *Site) {
          return llvm::is_contained(
                     llvm::map_range(Fix.File.tokensOf(Site->Within),
                                     [](const RawToken &T) { return T.Text; }),
                     Name) ||
                 Fix.File.Declared[outsideLambdas(Site->Within)->getLocation()]
                     .contains(Name);
        }))
      return Names.insert(Name).first->first().str();
  }
  return "";
}

std::string LaunchRewriter::declare(StringRef First, StringRef Second) {
  std::string Name = freshName(First, Second);
  return Depth ? Name : Declared.emplace_back(Name);
}

std::string LaunchRewriter::nameFor(unsigned Position) const {
  constexpr const char *Sizes[] = {"grid", "block", "bytes", "stream"};
  if (Position < FirstArgument)
    return Sizes[Position];
  const FunctionDecl *Kernel = kernelOf(Launch.first(), Fix.File.Tree);
  StringRef Name =
      Kernel && Position - FirstArgument < Kernel->getNumParams()
          ? Kernel->getParamDecl(Position - FirstArgument)->getName()
          : "";
  return Name.empty() ? "kernel" : Name.str();
}

const std::string &LaunchRewriter::hoist(unsigned Position, bool AsDim3) {
  auto [It, IsNew] = Hoisted.try_emplace(Position);
  auto &[Name, Declaration] = It->second;
  if (!IsNew || Fix.isRefused())
    return Name;
  // A macro around the call may evaluate it any number of times.
  if (IsCall)
    Fix.refuse("an argument of the call may have an effect");
  Span Part = spanAt(Position);
  // The variable takes what is written, and the launch still converts it.
  if (holdsForAny(Position, [&](const Expr *E) {
        return effectsOf(E, Fix.File.Calls.Users, asWritten(E)).Acts;
      }))
    Fix.refuse("the conversion of an argument may have an effect");
  if (holdsForAny(Position, [](const Expr *E) {
        return !E->getType()->isArithmeticType() && !isDim3(E->getType()) &&
               hasPart(asWritten(E), llvm::IsaPred<CXXBindTemporaryExpr>);
      }))
    Fix.refuse("an argument with an effect may point into a temporary");
  Name = declare(nameFor(Position), Position < FirstArgument ? "" : "arg");
  std::string Value = Fix.take(Part);
  StringRef Sizes = Value;
  // An object that is converted must not be copied.
  bool IsConverted = holdsForAny(Position, [&](const Expr *E) {
    QualType Written = asWritten(E)->getType();
    return Written->isRecordType() &&
           !Fix.File.AST.hasSameUnqualifiedType(Written, E->getType());
  });
  if (!IsConverted && holdsForAny(Position, [&](const Expr *E) {
        return !E->getType().isTriviallyCopyableType(Fix.File.AST);
      }))
    Fix.refuse("a copy of an argument may have an effect");
  if (!AsDim3)
    Declaration = concat(IsConverted ? "auto &&" : "const auto ", Name, " = ",
                         Value, ";");
  else if (Sizes.consume_front("dim3(") &&
           skipBrackets(Fix.File.Text.in(Part).begin() + 1) ==
               Fix.File.Text.in(Part).end() &&
           Sizes.contains(',') &&
           // With "unsigned(n)" it could declare a function.
           Fix.File.Text.in(Part)[3].Text != "(")
    Declaration = concat("const dim3 ", Name, "(", Sizes.str(), ";");
  else
    Declaration = concat("const dim3 ", Name, " = ", Value, ";");
  return Name;
}

/// As in "k<<<...>>>(queue, queue->size)", where the kernel may change the
/// size.
bool LaunchRewriter::readsArgumentsObject(unsigned Position) const {
  auto Identity = [](const Expr *Pointer) -> std::optional<const VarDecl *> {
    if (isa<CXXThisExpr>(stripped(Pointer)))
      return nullptr;
    const auto *Address = dyn_cast<UnaryOperator>(stripped(Pointer));
    const auto *Name = dyn_cast<DeclRefExpr>(
        stripped(Address ? Address->getSubExpr() : Pointer));
    const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return V ? std::optional(V) : std::nullopt;
  };
  return holdsForAny(Position, [&](const Expr *E) {
    return hasPart(E, [&](const Stmt *S) {
      const Expr *Read = readBy(S);
      const auto *Member = dyn_cast_or_null<MemberExpr>(Read);
      const Expr *Object = Member ? Member->getBase() : Read;
      return Object && Identity(Object) &&
             ((Member && Member->isArrow()) || !asLocal(Object)) &&
             llvm::any_of(llvm::seq(Operands), [&](unsigned Other) {
               return Other != Position &&
                      holdsForAny(Other, [&](const Expr *Given) {
                        return Given->getType()->isPointerType() &&
                               Identity(Given) == Identity(Object);
                      });
             });
    });
  });
}

void LaunchRewriter::evaluateOnce(bool Repeats) {
  const UserCode &Users = Fix.File.Calls.Users;
  if (llvm::any_of(Launch.Sites, [&](const LaunchSite *Site) {
        return effectsOf(Site->Call->getCallee(), Users).Acts;
      }))
    Fix.refuse("choosing the kernel may have an effect");
  SmallVector<bool> Moves(Operands);
  llvm::SmallPtrSet<const Decl *, 8> Touched;
  bool AnyActs = false;
  for (unsigned Position : llvm::seq(Operands))
    for (const LaunchSite *Site : Launch.Sites) {
      const Expr *E = operandAt(*Site, Position);
      Effects Has = effectsOf(E, Users);
      Moves[Position] |=
          Has.Acts ||
          (Repeats && (Has.Loads || readsArgumentsObject(Position)));
      AnyActs |= Has.Acts && Position >= FirstArgument;
      if (Has.Acts)
        forEachPart(E, [&](const Stmt *S) {
          if (const auto *Name = dyn_cast<DeclRefExpr>(S))
            Touched.insert(Name->getDecl());
        });
    }
  // What is between the chevrons is read before any argument.
  auto MayChange = [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return isa<CXXThisExpr>(S) ||
           (V && !V->getType().isConstQualified() &&
            (!asLocal(Name) || V->getType()->isPointerType() ||
             (Touched.contains(V) && !V->getType()->isScalarType()) ||
             !Fix.File.Tree.writesOf(V).empty()));
  };
  for (unsigned Position : llvm::seq(Operands))
    if (Moves[Position] ||
        (AnyActs && Position < FirstArgument &&
         holdsForAny(
             Position, [&](const Expr *E) { return hasPart(E, MayChange); })))
      hoist(Position, /*AsDim3=*/Position < 2);
}

bool LaunchRewriter::isNumber(Operand Part) const {
  return !Hoisted.count(positionOf(Part)) &&
         !holdsForAny(positionOf(Part), [](const Expr *E) {
           return !asWritten(E)->getType()->isIntegerType();
         });
}

std::string LaunchRewriter::valueOf(Operand Part) {
  unsigned Position = positionOf(Part);
  if (Fix.isRefused())
    return "";
  if (Hoisted.count(Position) || holdsForAny(Position, [&](const Expr *E) {
        return effectsOf(E, Fix.File.Calls.Users).Acts;
      }))
    return hoist(Position);
  std::string Text = Fix.text(spanAt(Position)).str();
  return holdsForAny(
             Position,
             [&](const Expr *E) {
               const auto *Both = dyn_cast<BinaryOperator>(asWritten(E));
               return isa<ConditionalOperator>(asWritten(E)) ||
                      (Both && (IsInMacro || Both->getOpcode() > BO_Shr));
             })
             ? "(" + Text + ")"
             : Text;
}

std::string LaunchRewriter::sizesOf(Operand Part) {
  unsigned Position = positionOf(Part);
  if (Fix.isRefused())
    return "";
  return Hoisted.count(Position) ||
                 holdsForAny(Position,
                             [](const Expr *E) {
                               return !isName(asWritten(E)) ||
                                      !isDim3(asWritten(E)->getType());
                             })
             ? hoist(Position, /*AsDim3=*/true)
             : Fix.text(spanAt(Position)).str();
}

void LaunchRewriter::setGrid(const Twine &Text) { Grid = Text.str(); }

void LaunchRewriter::addArguments(const Twine &Text) {
  if (Fix.isRefused())
    return;
  for (const LaunchSite *Site : Launch.Sites)
    if (llvm::any_of(Site->Call->arguments(), llvm::IsaPred<CXXDefaultArgExpr>))
      Fix.refuse("the launch leaves out an argument that has a default");
  const RawToken &Last = Fix.File.Text.in(Whole).drop_back().back();
  if (Fix.text(Whole).back() != ')')
    Fix.refuse("a macro writes the launch's arguments");
  // A comment after the last argument stays with that.
  StringRef Comment = Fix.text({Whole.File, Last.end(), Whole.End - 1}).rtrim();
  unsigned End = Last.end() + (Comment.ends_with("*/") ? Comment.size() : 0);
  Fix.insertBefore({Whole.File, End}, (Last.Text == "(" ? "" : ", ") + Text);
}

void LaunchRewriter::addLine(const Twine &Text) {
  Lines.push_back({Depth, Text.str()});
}

void LaunchRewriter::open(const Twine &Head) {
  addLine(Head + " {");
  ++Depth;
}

void LaunchRewriter::close() {
  --Depth;
  addLine("}");
}

bool LaunchRewriter::needsBlock() const {
  bool Declares = !Declared.empty();
  if (!Declares &&
      (Lines.empty() || (Depth && startsWith(Lines.front().Text, "for "))))
    return false;
  return IsInMacro || llvm::any_of(Launch.Sites, [&](const LaunchSite *Site) {
           const Stmt *Outer = enclosingStatement(*Site);
           while (isa<LabelStmt, SwitchCase>(Outer))
             Outer = Fix.File.Tree.parent(Outer);
           // No jump may pass a declaration.
           return !isa<CompoundStmt>(Outer) ||
                  (Declares && hasPart(Outer, [](const Stmt *S) {
                     return isa<LabelStmt, SwitchCase>(S);
                   }));
         });
}

void LaunchRewriter::finish() {
  if (Fix.isRefused())
    return;
  std::vector<Line> Before;
  for (const auto &[Position, Variable] : Hoisted) {
    Before.push_back({0, Variable.second});
    if (Position || Grid.empty())
      Fix.replace(spanAt(Position), Variable.first);
  }
  if (!Grid.empty())
    Fix.replace(spanAt(0), Grid);
  llvm::append_range(Before, Lines);
  if (Before.empty() || Fix.isRefused())
    return;

  Tokens Own = Fix.File.Text.in(Whole);
  const RawToken &Previous = *std::prev(Own.begin()), &Next = *Own.end();
  const RawToken *Opener = &Previous;
  while (!Opener->StartsLine)
    --Opener;
  StringRef Directive = Opener->Text == "#" && !IsInMacro ? Opener[1].Text : "";
  // A pragma may be meant for the one statement that follows it.
  bool HasSemicolon = Next.Text == ";" && !(IsInMacro && Next.StartsLine),
       IsBlock =
           !IsCall && (!HasSemicolon || Directive == "pragma" || needsBlock());
  StringRef Text = Fix.File.SM.getBufferData(Whole.File),
            Step = Fix.indentationStep(Whole);
  std::string Break = (IsInMacro ? " \\" : "") + Fix.lineEnd(Whole).str(),
              Margin = Fix.indentationAt(Whole).str(), Outside = Margin,
              Opening;
  // A comment for the next line must stay above the launch.
  StringRef Gap = Text.slice(Previous.end(), Whole.Begin), Above = Gap.rtrim();
  Above = Above.substr(Above.rfind('\n') + 1).ltrim();
  Span Start = Whole;
  if (Above.contains("NOLINTNEXTLINE") && Fix.startsLine(Whole))
    Start.Begin = Above.begin() - Text.begin();

  if (IsBlock && HasSemicolon && !IsInMacro && Fix.startsLine(Whole) &&
      Previous.isOneOf({")", "else", "do"}) && Directive.empty() &&
      Gap.ltrim().empty() && StringRef(Margin).ends_with(Step)) {
    Fix.insertBefore({Whole.File, Previous.end()}, " {");
    Outside.resize(Margin.size() - Step.size());
  } else if (IsBlock) {
    Margin += Step;
    Opening = concat(HasSemicolon ? "{" : "do {", Break, Margin);
  } else {
    if (!Fix.startsLine(Whole) && Before.size() > 1) {
      Margin += Step;
      Opening = Break + Margin;
      Start.Begin -= Gap.size() - Gap.rtrim(" \t").size();
    }
    for (const LaunchSite *Site : Launch.Sites)
      Fix.File.Declared[outsideLambdas(Site->Within)->getLocation()]
          .insert_range(Declared);
  }
  auto Steps = [&](unsigned Count) {
    return llvm::join(SmallVector<StringRef>(Count, Step), "");
  };
  for (const Line &Each : Before)
    Opening += concat(Steps(Each.Depth), Each.Text, Break, Margin);
  Fix.replace({Start.File, Start.Begin,
               Fix.startsLine(Whole) ? Start.Begin : Whole.Begin},
              Opening + Steps(Depth));
  Fix.indent(Start,
             Margin.substr(Fix.indentationAt(Whole).size()) + Steps(Depth));

  std::string Closing = HasSemicolon || IsCall ? "" : ";";
  for (unsigned Level : llvm::reverse(llvm::seq(Depth)))
    Closing += concat(Break, Margin, Steps(Level), '}');
  if (IsBlock)
    Closing += concat(Break, Outside, HasSemicolon ? "}" : "} while (0)");
  unsigned End = HasSemicolon ? Next.end() : Whole.End;
  // So must one at the end of its line.
  if (StringRef Rest = Text.slice(End, Text.find('\n', End)).rtrim();
      HasSemicolon && !IsInMacro && !Rest.ends_with("\\") &&
      (Rest.ltrim().starts_with("//") ||
       ((&Next)[1].StartsLine && Rest.ends_with("*/"))))
    End += Rest.size();
  if (!Closing.empty())
    Fix.insertBefore({Whole.File, End}, Closing);
}
