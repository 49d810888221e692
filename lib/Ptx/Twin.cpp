//===- Twin.cpp - Writing a twin's PTX ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The code is copied token by token. Index registers become ordinary ones,
// which each call hands down. A second module would have its own copy of each
// variable, so a variable becomes the address of the kernel's.
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "Judge.h"
#include "WideLoads.h"
#include "launchcheck/Ptx/Program.h"
#include "launchcheck/Rules/Text.h"
#include <bitset>
#include <cassert>
#include <set>

using namespace launchcheck;
using namespace launchcheck::ptx;

/// Whether ptxas may fuse it with another into one rounding.
static bool isContractible(const Statement &S) {
  std::string_view Opcode = S.opcode();
  auto HasAny = [&](std::initializer_list<std::string_view> Modifiers) {
    return std::any_of(Modifiers.begin(), Modifiers.end(),
                       [&](std::string_view Each) { return S.has(Each); });
  };
  return (Opcode == "add" || Opcode == "sub" || Opcode == "mul") &&
         HasAny({".f16", ".f16x2", ".bf16", ".bf16x2", ".f32", ".f32x2",
                 ".f64"}) &&
         !HasAny({".rn", ".rz", ".rm", ".rp"});
}

namespace {
class TwinWriter {
public:
  TwinWriter(const ptx::Kernel &K, const TwinRecipe &Recipe)
      : K(K), Code(*K.Code), Recipe(Recipe) {}

  std::string write() {
    writeHeader();
    const uint64_t *Address = Recipe.Addresses.data();
    for (const Symbol *S : Code.Others) {
      if (isSharedWithKernel(*S))
        Addresses[S] = *Address++;
      else
        declare(*S);
    }
    for (const Function &F : Code.Functions)
      define(F);
    return std::move(Text);
  }

private:
  void writeHeader() {
    const Module &Own = *Code.Functions.back().Self->Owner;
    unsigned Version = 0;
    for (const Function &F : Code.Functions)
      Version = std::max(Version, F.Self->Owner->Version);
    Version = std::min(Version, Recipe.NewestVersion.value_or(Version));
    Text = concat(".version ", Version / 10, '.', Version % 10, "\n.target ",
                  Own.Architecture, "\n.address_size 64\n");
    for (std::string_view Pragma : Own.Pragmas)
      Text.append(Pragma).append("\n");
  }

  /// Two files may each have a private symbol of one name.
  std::string nameOf(const Symbol &S) {
    if (S.Kind == Symbol::Kernel)
      return Recipe.Name;
    if (S.Kind == Symbol::Function && !S.IsDefined)
      return std::string(S.Name);
    size_t Number = Numbers.try_emplace(&S, Numbers.size()).first->second;
    return concat(OwnPrefix, Number, '_', S.Name.substr(S.Name[0] == '%'));
  }

  void declare(const Symbol &S) {
    size_t Name = S.Name.data() - S.Text.data();
    Text.append(S.IsDefined ? "" : ".extern ")
        .append(S.Space == ".const" ? ".global" : S.Space)
        .append(S.Text.substr(S.Space.size(), Name - S.Space.size()))
        .append(nameOf(S))
        .append(S.Text.substr(Name + S.Name.size()))
        .append("\n");
  }

  /// The index registers that \p S needs, each after a comma and \p Prefix.
  std::string listIndices(const Symbol *S, std::string_view Prefix) {
    std::string List;
    for (unsigned Index = 0; Index < IndexCount; ++Index)
      if (Needs[S][Index])
        List.append(",\n").append(Prefix).append(indexRegister(Index));
    return List;
  }

  std::optional<unsigned> indexAt(const Statement &S, size_t At) const {
    return Recipe.HasShape ? std::nullopt : indexReadAt(S, At);
  }

  static std::string addressRegister(uint64_t Address) {
    return concat('%', OwnPrefix, "at_", std::hex, Address);
  }

  void define(const Function &F) {
    std::set<uint64_t> Used;
    std::bitset<IndexCount> Indices;
    for (const Statement &S : F.Body) {
      for (size_t At = 0; At < S.Tokens.size(); ++At) {
        const Symbol *Refers = S.Tokens[At].Refers;
        if (std::optional<unsigned> Index = indexAt(S, At))
          Indices.set(*Index);
        else if (auto It = Addresses.find(Refers); It != Addresses.end())
          Used.insert(It->second);
        else if (Refers)
          Indices |= Needs[Refers];
      }
    }
    Needs[F.Self] = Indices;

    bool IsKernel = F.Self->Kind == Symbol::Kernel;
    std::string Added = !IsKernel         ? listIndices(F.Self, ".reg .b32 ")
                        : Recipe.HasShape ? ""
                                          : ",\n" + shapeParameter();
    Text +=
        concat(IsKernel ? ".visible " : "", F.Head, ' ', nameOf(*F.Self), "(\n",
               F.Parameters,
               Added.substr(F.Parameters.empty() && !Added.empty()), "\n)\n");
    writeDirectives(F, IsKernel);
    Text += "{\n";
    if (IsKernel && !Recipe.HasShape)
      Text += writePrologue();
    for (uint64_t Address : Used)
      Text += concat(".reg .b64 ", addressRegister(Address), ";\nmov.u64 ",
                     addressRegister(Address), ", ", Address, "U;\n");
    AssemblerOptions Options;
    Contracts =
        !Options.parse(F.Self->Owner->From.Options) && Options.Contracts;
    for (const Statement &S : F.Body)
      copy(S);
    Text += "}\n";
  }

  void writeDirectives(const Function &F, bool IsKernel) {
    bool KeepsOwn = !IsKernel || !(Recipe.MaxThreads || Recipe.MaxRegisters);
    for (const auto &[Name, Values] : F.Directives)
      if (KeepsOwn && Name != ".maxntid" && Name != ".reqntid")
        Text += Values.empty() ? concat(Name, '\n')
                               : concat(Name, ' ', Values[0], '\n');
    // A physical block has one axis.
    if (auto Threads = KeepsOwn ? K.Bound : Recipe.MaxThreads;
        IsKernel && Threads)
      Text += concat(".maxntid ", *Threads, ", 1, 1\n");
    if (IsKernel && Recipe.MaxRegisters)
      Text += concat(".maxnreg ", *Recipe.MaxRegisters, '\n');
    for (std::string_view Pragma : F.Pragmas)
      Text.append(Pragma).append("\n");
  }

  void copy(const Statement &S) {
    if (S.Kind != Statement::Instruction) {
      Text.append(textBetween(S.Tokens.front(), S.Tokens.back())).append("\n");
      return;
    }
    std::string Guard;
    for (size_t At = 0; At < S.Opcode; ++At)
      Guard.append(S.Tokens[At].Text).append(At + 1 == S.Opcode ? " " : "");
    size_t Start = Text.size();
    Text.append(Guard).append(mnemonicFor(S)).append(" ");
    copyOperands(S);
    if (std::optional<std::string> Base = baseIfMisaligned(S))
      Text.replace(Start, Text.npos,
                   WideLoad{S, Guard, mnemonicFor(S), *Base}.write(
                       std::string_view(Text).substr(Start)));
  }

  /// Set for a load that may read a constant where global memory would fault.
  std::optional<std::string> baseIfMisaligned(const Statement &S) {
    bool IsVector = S.has(".v2") || S.has(".v4") || S.has(".v8");
    bool IsGeneric = S.Operands - S.Opcode == 2U + IsVector;
    if ((!S.has(".const") && !(IsGeneric && HasGenericConstants)) ||
        !isPlainLoad(S) || !WideLoad::alignmentOf(S))
      return std::nullopt;
    ParsedOperand Address = S.operands()[1];
    const Token &Base = S.Tokens[Address.Begin + 1];
    if (auto It = Addresses.find(Base.Refers); It != Addresses.end())
      return (It->second + Address.Number.value_or(0)) %
                     WideLoad::alignmentOf(S)
                 ? std::optional(addressRegister(It->second))
                 : std::nullopt;
    if (Base.Refers)
      return S.has(".const") ? std::optional(nameOf(*Base.Refers))
                             : std::nullopt;
    return std::string(Base.Text);
  }

  void copyOperands(const Statement &S) {
    size_t End = S.Tokens.size() - 1;
    std::string Handed =
        S.opcode() == "call" ? listIndices(S.callee().Refers, "") : "";
    if (!Handed.empty() && S.Tokens[End - 1].is(")"))
      Handed = Handed.substr(S.Tokens[--End - 1].is("(")) + ")";
    else if (!Handed.empty())
      Handed = concat(", (", Handed.substr(1), ')');
    for (size_t At = S.Operands; At < End; ++At) {
      const Token &T = S.Tokens[At];
      // Tokens that touch, as those of "<<" and "%v.x" do, go on touching.
      const std::string_view Before = S.Tokens[At - 1].Text;
      if (At > S.Operands && Before.data() + Before.size() != T.Text.data())
        Text += ' ';
      if (std::optional<unsigned> Index = indexAt(S, At)) {
        Text += indexRegister(*Index);
        ++At;
      } else if (auto It = Addresses.find(T.Refers); It != Addresses.end()) {
        // Only a constant can have an offset here, and only a register can be
        // the base of an address.
        Text += Before == "[" ? addressRegister(It->second)
                              : concat(It->second, 'U');
      } else {
        Text += T.Refers ? nameOf(*T.Refers) : T.Text;
      }
    }
    Text.append(Handed).append(";\n");
  }

  std::string mnemonicFor(const Statement &S) const {
    if (S.opcode() == "mov" && S.Tokens.size() > S.Operands + 2 &&
        (S.has(".u16") || S.has(".s16") || S.has(".b16")) &&
        indexAt(S, S.Operands + 2))
      return "cvt.u16.u32";
    std::string Mnemonic(S.opcode());
    if (!Contracts && isContractible(S))
      Mnemonic += ".rn";
    for (size_t At = S.Opcode + 1; At < S.Operands; ++At) {
      if (!S.Tokens[At].is(".const"))
        Mnemonic += S.Tokens[At].Text;
      else
        Mnemonic += S.opcode() == "ld" ? ".global.nc" : ".global";
    }
    return Mnemonic;
  }

  const ptx::Kernel &K;
  const Reach &Code;
  const TwinRecipe &Recipe;
  std::unordered_map<const Symbol *, uint64_t> Addresses;
  std::unordered_map<const Symbol *, size_t> Numbers;
  /// The indices that each function reads, itself or through a call.
  std::unordered_map<const Symbol *, std::bitset<IndexCount>> Needs;
  const bool HasGenericConstants = convertsConstantAddress(Code);
  /// For the function that is being written.
  bool Contracts = true;
  std::string Text;
};
} // namespace

std::string ptx::Kernel::writeTwin(const TwinRecipe &Recipe) const {
  assert(Recipe.Addresses.size() == Variables.size() &&
         "each variable needs its address");
  return TwinWriter(*this, Recipe).write();
}
