//===- AnalysisTest.cpp - The layers that work on an AST ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "Models/Models.h"
#include "Verdicts/Limits.h"
#include "Verdicts/Sites.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "gtest/gtest.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// Makes each call of "probe" a visit, with its argument as the block.
class ProbeModel : public Model {
  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    StringRef Name = Call->getDirectCallee()->getName();
    if (Name == "answer")
      return Env.Terms.constant(42, IntType);
    if (Name != "probe")
      return nullptr;
    const Term *One = Env.Terms.constant(1, AxisType);
    Env.visit({nullptr, One, {One, One, One}, {Values[0], One, One}, One});
    return Env.unknown(Call);
  }
};

struct Layers : testing::Test {
  void parse(const std::string &Code) {
    Unit = tooling::buildASTFromCode(R"(
      void probe(unsigned);
      int answer(), unseen(int *);
      extern "C" int cuLaunchKernel(void *, unsigned, unsigned, unsigned,
          unsigned, unsigned, unsigned, unsigned, void *, void **, void **);
      #define LAUNCH(x) cuLaunchKernel(0, 1, 1, 1, x, 1, 1, 0, 0, 0, 0)
      )" + Code);
    ASSERT_FALSE(Unit->getDiagnostics().hasErrorOccurred());
    Calls.emplace(Unit->getASTContext());
    Arch.emplace(Unit->getSourceManager());
    File.emplace(FileContext{Unit->getASTContext(), *Calls, *Arch, Models});
  }

  const FunctionDecl *function(StringRef Name) {
    ASTContext &AST = Unit->getASTContext();
    return AST.getTranslationUnitDecl()
        ->lookup(&AST.Idents.get(Name))
        .find_first<FunctionDecl>();
  }

  const launchcheck::Run &interpret(const std::string &Body) {
    parse("void root(int n) {" + Body + "}");
    return *(Last = interpretFunction(*File, function("root")));
  }

  /// The range of the block at each visit.
  std::string blocks(const std::string &Body) {
    std::string Text;
    llvm::raw_string_ostream Stream(Text);
    for (const Visit &V : interpret(Body).Visits)
      Stream << V.Reached->ranges(1000).of(V.Block[0]);
    return Text;
  }

  std::unique_ptr<ASTUnit> Unit;
  std::optional<Index> Calls;
  std::optional<ArchDependence> Arch;
  ModelSet Models;
  std::optional<FileContext> File;
  std::unique_ptr<launchcheck::Run> Last;
};

using Source = Layers;

struct Engine : Layers {
  Engine() { Models.add(std::make_unique<ProbeModel>()); }
};

struct Modelled : Layers {
  Modelled() { Models = createModels(); }
};
} // namespace

TEST_F(Source, IndexesSitesAndTheirCallers) {
  parse(R"(
    static void inner() { LAUNCH(32); }
    static void taken() {}
    void outer() { inner(); }
    void (*pointer)() = taken;)");
  ASSERT_EQ(Calls->Sites.size(), 1U);
  const LaunchSite &Site = Calls->Sites.front().second;
  EXPECT_EQ(Site.Within, function("inner"));
  EXPECT_EQ(Site.operand(Operand::Block, 0), Site.Call->getArg(4));
  EXPECT_FALSE(Site.ResultIsUsed);
  EXPECT_TRUE(Calls->info(function("outer")).Relevant);
  EXPECT_FALSE(Calls->info(function("taken")).Relevant);
  EXPECT_TRUE(Calls->isClosed(function("inner")));
  EXPECT_FALSE(Calls->isClosed(function("outer")));
  EXPECT_FALSE(Calls->isClosed(function("taken")));
}

TEST_F(Source, ANameAloneMakesNoFunctionKnown) {
  parse(R"(
    extern "C" int cudaMemcpy_ptsz();
    int cudaFree() { return 0; }
    int atoi(int);)");
  EXPECT_EQ(cudaName(function("cudaMemcpy_ptsz")), "cudaMemcpy");
  EXPECT_EQ(cudaName(function("cudaFree")), "");
  EXPECT_FALSE(convertsInput(function("atoi")));
}

TEST_F(Engine, KnowsALaunchOnlyFromAModel) {
  EXPECT_EQ(blocks("LAUNCH(32); probe(answer());"), "[42,43)");
}

TEST_F(Engine, JoinsBranchesAndFollowsCalls) {
  EXPECT_EQ(blocks("int x = 1; if (n) x = 8; probe(x);"), "[1,9)");
  EXPECT_EQ(blocks("if (n < 1 || n > 64) return; probe(n);"), "[1,65)");
  EXPECT_EQ(blocks("struct { int x = 3; void grow() { x *= 2; } } s; s.grow(); "
                   "probe(s.x);"),
            "[6,7)");
}

TEST_F(Engine, UnrollsShortLoopsAndSummarizesOthers) {
  EXPECT_EQ(blocks("for (int i = 1; i < 3; ++i) probe(i);"), "[1,2)[2,3)");
  EXPECT_EQ(blocks("int i = 0; while (i < 100000) ++i; probe(i >= 100000);"),
            "[1,2)");
}

TEST_F(Engine, ForgetsWhatUnseenCodeIsHanded) {
  EXPECT_EQ(blocks("int x = 1, y = 2; unseen(&x); probe(x); probe(y);"),
            "full-set[2,3)");
}

TEST_F(Engine, SaysWhenItHasGivenUp) {
  EXPECT_TRUE(interpret("if (n) goto end; probe(1); end:;").Complete);
  EXPECT_FALSE(interpret("again: probe(1); if (--n) goto again;").Complete);
}

TEST_F(Modelled, ReadsLaunchesAndFoldsMath) {
  EXPECT_EQ(blocks("LAUNCH(__builtin_ceil(100 / 32.0));"), "[4,5)");
  EXPECT_EQ(blocks("if (n > -9 && n < 5) LAUNCH(__builtin_abs(n));"), "[0,9)");
}

TEST_F(Modelled, DescribesFunctions) {
  parse(R"(enum cudaError {}; extern "C" cudaError cudaFree(void *);)");
  FunctionTraits Free = Models.traits(function("cudaFree"));
  EXPECT_TRUE(Free.IsDriverInterface);
  EXPECT_EQ(Free.Result, FunctionTraits::Returns::Status);
  EXPECT_FALSE(Models.traits(function("unseen")).IsDriverInterface);
}

TEST_F(Modelled, ASiteIsAsBadAsItsWorstVisit) {
  auto Judge = [&](const std::string &Body) {
    const launchcheck::Run &R = interpret(Body);
    AnalysisOptions Options;
    Options.Targets = {architecture(90)};
    KernelTable Kernels(*File, {});
    SiteTable Sites(Kernels);
    for (const Visit &V : R.Visits) {
      Sites.addProof(V, prove(V, Kernels, Options.Targets));
      for (const Diagnosis &D : Candidate::examineCases(
               V, {*File, Options, Kernels, R, RootKind::Entry}, {},
               checkLimits))
        Sites.addFault(V, D);
    }
    std::vector<SiteVerdict> Out;
    Sites.conclude(Calls->Sites.front().second, Out);
    return verdictName(Out[0].Outcome) + (": " + Out[0].Reason);
  };
  EXPECT_EQ(Judge("LAUNCH(32);"), "dynamic: the kernel is not known");
  EXPECT_EQ(Judge("if (n >= 0 && n < 9) LAUNCH(n);"),
            "dynamic: block.x may be 0");
  EXPECT_EQ(Judge("for (int x = 512; x < 4000; x *= 2) LAUNCH(x);"),
            "faulty: block.x is 2048, above the limit of 1024 on sm_90");
  EXPECT_EQ(Judge("int x = 2048; if (x <= n) LAUNCH(x);"),
            "dynamic: block.x may be too large");
}
