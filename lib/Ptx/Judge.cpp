//===- Judge.cpp - What a twin from PTX may contain -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Judge.h"
#include "Describe.h"
#include "Indices.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;
using namespace launchcheck::ptx;

static Judgement judgeDeclaration(const Statement &S) {
  const Token &First = S.Tokens[0];
  if (First.is(".shared"))
    return {"", "uses shared memory"};
  for (std::string_view Harmless : {";", ".reg", ".local", ".param", ".pragma",
                                    ".branchtargets", ".callprototype"})
    if (First.is(Harmless))
      return {};
  return {concat("has the PTX directive '", First.Text,
                 "', which is not known to be safe")};
}

static Judgement judgeOperation(const Statement &S) {
  std::string_view Opcode = S.opcode();
  // With all the code in view, these hide nothing.
  if (Opcode == "bra" || Opcode == "brx" || Opcode == "ret")
    return {};
  if (Opcode == "call" && !S.callee().Refers)
    return {"makes an indirect call"};
  if (Opcode == "call")
    return judgeDriversFunction(S.callee().Text).value_or(Judgement());
  if (Opcode == "alloca")
    return {"calls alloca, and a twin's stack might not fit"};
  Judgement J = judgeInstruction(S.mnemonic());
  if (J.Meeting.empty())
    return J;
  if (S.has(".shared"))
    J.Meeting = "uses shared memory";
  else if (S.has(".cta"))
    J.Meeting = "has a block-scoped atomic or fence";
  return J;
}

static Judgement judgeOperands(const Statement &S) {
  Judgement Total;
  bool InAddress = false;
  for (size_t I = 0; I < S.Tokens.size(); ++I) {
    const Token &T = S.Tokens[I];
    InAddress = T.is("[") || (InAddress && !T.is("]"));
    if (!T.IsFree || indexReadAt(S, I))
      continue;
    if (!T.Refers && T.Text[0] == '%')
      Total.add(judgeSpecialRegister(T.Text.substr(1)));
    else if (!T.Refers)
      Total.add(
          {concat("names '", T.Text, "', which its PTX does not declare")});
    else if (T.Refers->Space == ".shared")
      Total.add({"", "uses shared memory"});
    else if (T.Refers->IsReference)
      Total.add({"uses a texture or surface reference"});
    else if (T.Refers->Kind == Symbol::Variable && !InAddress &&
             !S.has(".u64") && !S.has(".b64"))
      Total.add({concat("takes a short address of '", T.Text, "'")});
  }
  return Total;
}

static Judgement judgeHead(const Function &F) {
  for (const auto &[Name, Numbers] : F.Directives) {
    if (contains(Name, "cluster"))
      return {"uses clusters"};
    bool IsLimit = Name == ".maxntid" || Name == ".reqntid" ||
                   Name == ".minnctapersm" || Name == ".maxnreg";
    if (IsLimit ? Numbers.empty() || Numbers.size() > 3 : Name != ".noreturn")
      return {concat("has the PTX directive '", Name,
                     "', which is not known to be safe")};
  }
  return {};
}

static const char *findWait(const Reach &Code) {
  CalleeAccesses Callees;
  for (const Function &F : Code.Functions) {
    flow::Function Described = describe(F, Callees);
    if (const char *Reason = flow::findWait(Described))
      return Reason;
    Callees[F.Self] = flow::summarize(Described);
  }
  return nullptr;
}

Judgement ptx::judge(const Reach &Code) {
  Judgement Total;
  for (const Function &F : Code.Functions) {
    Total.add(judgeHead(F));
    if (contains(F.Self->Text, OwnPrefix))
      Total.add({"has a name that a twin needs for itself"});
    for (const Statement &S : F.Body) {
      if (S.Kind == Statement::Declaration)
        Total.add(judgeDeclaration(S));
      if (S.Kind != Statement::Instruction)
        continue;
      Total.add(judgeOperation(S));
      Total.add(judgeOperands(S));
    }
  }
  if (std::string Reason = whyConstantsStay(Code); !Reason.empty())
    Total.add({concat(Reason, ", and a twin reads constants as global memory; ",
                      BuildWithClang)});
  // A barrier says more than the shared memory that it guards.
  for (const Function &F : Code.Functions)
    for (const Statement &S : F.Body)
      if ((S.opcode() == "bar" || S.opcode() == "barrier") && !S.has(".warp"))
        Total.Meeting = "has a block barrier";
  if (const char *Reason = Total.Refusal.empty() ? findWait(Code) : nullptr)
    Total.add({"", Reason, /*Waits=*/true});
  return Total;
}
