//===- ExecutionSpaces.cpp - Redeclarations, as nvcc reads them -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ExecutionSpaces.h"
#include "launchcheck/Analysis/Sides.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace launchcheck;

static constexpr char MergeName[] = "launchcheck_merge_spaces";
static constexpr char LendName[] = "launchcheck_merge_and_lend_spaces";

namespace {
enum Spaces : unsigned { Host = 1, Device = 2, Global = 4 };
} // namespace

/// Clang's own implicit attributes come in pairs.
static bool isLentToHost(const FunctionDecl *F) {
  const auto *OnHost = F->getAttr<CUDAHostAttr>();
  const auto *OnDevice = F->getAttr<CUDADeviceAttr>();
  return OnHost && OnDevice && OnHost->isImplicit() && !OnDevice->isImplicit();
}

bool launchcheck::runsOnlyOnDevice(const FunctionDecl *F) {
  return !runsOnHost(F) || (F->hasAttr<CUDADeviceAttr>() && isLentToHost(F));
}

bool launchcheck::hasLaunchInBody(const FunctionDecl *Function) {
  const SourceManager &SM = Function->getASTContext().getSourceManager();
  FunctionTypeLoc Signature = Function->getFunctionTypeLoc();
  auto [File, Offset] = SM.getDecomposedExpansionLoc(
      Signature && Signature.getRParenLoc().isValid()
          ? Signature.getRParenLoc()
          : Function->getLocation());
  StringRef Text = SM.getBufferData(File);
  Lexer Words(SM.getLocForStartOfFile(File), Function->getLangOpts(),
              Text.begin(), Text.begin() + Offset, Text.end());
  Token Word;
  for (int Depth = 0; !Words.LexFromRawLexer(Word);) {
    if (Word.is(tok::lesslessless))
      return true;
    Depth += Word.is(tok::l_brace);
    if (Word.is(tok::r_brace) && --Depth <= 0)
      break;
  }
  return false;
}

static unsigned spacesOf(const FunctionDecl *F) {
  if (F->hasAttr<CUDAGlobalAttr>())
    return Global;
  if (!F->hasAttr<CUDADeviceAttr>())
    return Host;
  return F->hasAttr<CUDAHostAttr>() && !isLentToHost(F) ? Host | Device
                                                        : Device;
}

template <typename Space> static void add(FunctionDecl *F) {
  if (const auto *Old = F->getAttr<Space>(); Old && !Old->isImplicit())
    return;
  // Clang overlooks an implicit attribute when it matches a specialisation.
  F->dropAttr<Space>();
  F->addAttr(Space::Create(F->getASTContext(), F->getLocation()));
}

/// Gives both functions the spaces of either.
static void unite(FunctionDecl *New, FunctionDecl *Old) {
  if (spacesOf(New) == spacesOf(Old) ||
      (spacesOf(New) | spacesOf(Old)) != (Host | Device))
    return;
  SmallVector<FunctionDecl *> All(Old->redecls());
  All.push_back(New);
  for (FunctionDecl *Each : All) {
    add<CUDAHostAttr>(Each);
    add<CUDADeviceAttr>(Each);
  }
}

/// The functions and function templates that were declared by \p New's name.
static SmallVector<FunctionDecl *> namesakes(const FunctionDecl *New) {
  SmallVector<FunctionDecl *> Found;
  for (NamedDecl *D :
       New->getDeclContext()->getRedeclContext()->lookup(New->getDeclName()))
    if (FunctionDecl *F = D->getAsFunction(); F && !F->isInvalidDecl())
      Found.push_back(F);
  return Found;
}

static bool isExplicitSpecialization(const FunctionDecl *F) {
  unsigned Lists = F->getNumTemplateParameterLists();
  return Lists && F->getTemplateParameterList(Lists - 1)->empty() &&
         !F->getDescribedFunctionTemplate();
}

/// Which template it is of is not yet known, so they must all agree.
static void mergeWithTemplate(FunctionDecl *New) {
  SmallVector<FunctionDecl *> Templates = namesakes(New);
  llvm::erase_if(Templates, [](const FunctionDecl *F) {
    return !F->getDescribedFunctionTemplate();
  });
  if (Templates.empty() || Templates.front()->isConstexpr() ||
      !llvm::all_equal(llvm::map_range(Templates, spacesOf)))
    return;
  if (spacesOf(Templates.front()) == Device && spacesOf(New) == Host &&
      !New->hasAttr<CUDAHostAttr>())
    add<CUDADeviceAttr>(New);
  else if (Templates.size() == 1 ||
           spacesOf(Templates.front()) == (Host | Device))
    unite(New, Templates.front());
}

/// Returns false if \p New is one of a pair of overloads by side.
static bool mergeWithEarlier(Sema &S, FunctionDecl *New) {
  SmallVector<FunctionDecl *> Same = namesakes(New);
  if (llvm::all_of(Same, [&](const FunctionDecl *Old) {
        return spacesOf(Old) == spacesOf(New);
      }))
    return true;
  llvm::erase_if(Same, [&](FunctionDecl *Old) {
    return S.IsOverload(New, Old, /*UseMemberUsingDeclRules=*/false,
                        /*ConsiderCudaAttrs=*/false);
  });
  if (Same.size() != 1)
    return Same.empty();
  FunctionDecl *Old = Same.front();
  // Code that is meant for Clang has a function for each side.
  if (!(spacesOf(Old) & spacesOf(New)) &&
      (Old->isDefined() || S.SourceMgr.isInSystemHeader(Old->getLocation()))) {
    if (isLentToHost(Old))
      Old->dropAttr<CUDAHostAttr>();
    return false;
  }
  unite(New, Old);
  return true;
}

namespace {
/// An attribute's handler is the one hook that runs after a function has got
/// its own attributes, and before Clang compares it with earlier declarations.
class MergeSpaces : public ParsedAttrInfo {
public:
  MergeSpaces() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_GNU, MergeName},
                                         {ParsedAttr::AS_GNU, LendName}};
    Spellings = Names;
    IsSupportedByPragmaAttribute = true;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &Request) const override {
    auto *F = cast<FunctionDecl>(D);
    if (F->isInvalidDecl() || !F->getDeclName() ||
        F->getDeclContext()->isFunctionOrMethod())
      return AttributeNotApplied;
    if (isExplicitSpecialization(F))
      mergeWithTemplate(F);
    if (mergeWithEarlier(S, F) && spacesOf(F) == Device &&
        (Request.getAttrName()->isStr(LendName) ||
         (F->isConstexpr() &&
          S.PP.isMacroDefined("__CUDACC_RELAXED_CONSTEXPR__"))))
      F->addAttr(CUDAHostAttr::CreateImplicit(S.Context));
    return AttributeApplied;
  }
};
} // namespace

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
static const ParsedAttrInfoRegistry::Add<MergeSpaces>
    Registration(MergeName, "merge execution spaces as nvcc does");

void launchcheck::mergeExecutionSpaces(Preprocessor &PP, bool LendsToHost) {
  // Clang's prelude, which is included before this, does overload by side.
  PP.setPredefines(PP.getPredefines() +
                   "#pragma clang attribute launchcheck.push(__attribute__((" +
                   (LendsToHost ? LendName : MergeName) +
                   ")), apply_to = function)\n");
}
