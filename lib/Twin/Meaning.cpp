//===- Meaning.cpp - What PTX means for a twin ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Twin/Meaning.h"
#include "launchcheck/Rules/Text.h"
#include <unordered_map>

using namespace launchcheck;

namespace {
enum class PtxMeaning {
  /// It concerns one thread or one warp, unless a modifier says more.
  Harmless,
  /// It belongs to the block, which must therefore stay whole.
  Meets,
  /// It may show the physical launch, so there is no twin.
  Unknown
};

struct Row {
  PtxMeaning Meaning;
  /// A register that ends in '*' stands for all that begin with it.
  std::string_view Names;
};
} // namespace

static constexpr Row Opcodes[] = {
    {PtxMeaning::Harmless,
     "abs activemask add addc and applypriority bfe bfi bfind bmsk brev brkpt "
     "clz cnot copysign cos createpolicy cvt cvta discard div dp2a dp4a elect "
     "ex2 exit fma fns "
     "griddepcontrol isspacep ldu lg2 lop3 mad mad24 madc match max min mma "
     "mov movmatrix mul mul24 neg not or popc prefetch prefetchu prmt rcp "
     "red redux rem rsqrt sad selp set setp shf shfl shl shr sin slct sqrt "
     "st sub subc sust szext tanh testp tex tld4 trap vabsdiff vabsdiff2 "
     "vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin "
     "vmin2 vmin4 vote vset vset2 vset4 vshl vshr vsub vsub2 vsub4 wmma xor "
     "atom fence ld membar nanosleep suld"},
    {PtxMeaning::Meets, "bar barrier bra cp ldmatrix mbarrier stmatrix"}};

static constexpr Row Registers[] = {
    {PtxMeaning::Harmless,
     "laneid* lanemask* warpsize* nwarpid* nsmid* gridid* clock* globaltimer*"},
    // These hold a cooperative launch's workspace, and no such launch gets a
    // twin.
    {PtxMeaning::Harmless, "envreg1 envreg2"},
    {PtxMeaning::Meets,
     "warpid* smid* dynamic_smem_size* total_smem_size* reserved_smem_*"}};

static PtxMeaning meaningOfOpcode(std::string_view Opcode) {
  static const auto &Known = *[] {
    auto *Table = new std::unordered_map<std::string_view, PtxMeaning>;
    for (const Row &Each : Opcodes)
      for (std::string_view Name : splitList(Each.Names, ' '))
        Table->emplace(Name, Each.Meaning);
    return Table;
  }();
  auto It = Known.find(Opcode);
  return It == Known.end() ? PtxMeaning::Unknown : It->second;
}

static PtxMeaning meaningOfRegister(std::string_view Name) {
  for (const Row &Each : Registers)
    for (std::string_view Known : splitList(Each.Names, ' '))
      if (Known.back() == '*'
              ? startsWith(Name, Known.substr(0, Known.size() - 1))
              : Name == Known)
        return Each.Meaning;
  return PtxMeaning::Unknown;
}

static std::string_view opcodeOf(std::string_view Mnemonic) {
  return Mnemonic.substr(0, Mnemonic.find('.'));
}

Judgement launchcheck::judgeInstruction(std::string_view Mnemonic) {
  std::string_view Opcode = opcodeOf(Mnemonic);
  // A bulk copy to the block's own shared memory is spelt with "::cluster".
  bool IsOwnCopy = Opcode == "cp" && !contains(Mnemonic, "multicast");
  if (!IsOwnCopy && contains(Mnemonic, "cluster"))
    return {"uses clusters"};
  if (startsWith(Mnemonic, "bar.warp"))
    return {};
  PtxMeaning Meaning = meaningOfOpcode(Opcode);
  if (Meaning == PtxMeaning::Unknown)
    return {concat("has the PTX instruction '", Mnemonic,
                   "', which is not known to be safe")};
  Judgement J;
  if (Meaning == PtxMeaning::Meets ||
      containsAny(Mnemonic, {".shared", ".cta"}))
    J.Meeting = concat("has the PTX instruction '", Mnemonic,
                       "', through which threads may meet");
  // Its label may be in another statement, and any code between the two.
  J.Waits = Opcode == "bra";
  return J;
}

flow::Access launchcheck::accessOfInstruction(std::string_view Mnemonic) {
  std::string_view Opcode = opcodeOf(Mnemonic);
  bool IsAtomic = isOneOf(Opcode, "atom red");
  flow::Access A;
  A.Writes = IsAtomic || isOneOf(Opcode, "st cp sust");
  A.Polls = isOneOf(Opcode, "fence membar nanosleep suld");
  if (!isOneOf(Opcode, "ld ldu atom red suld tex tld4") ||
      containsAny(Mnemonic, {".param", ".const"}))
    return A;
  if (containsAny(Mnemonic, {".local", ".shared"})) {
    A.ReadsNearby = true;
    return A;
  }
  // Loads through the cache for read-only data come to see a store too.
  A.ReadsGlobal = true;
  A.ReadsNearby = isOneOf(Opcode, "ld atom") && !contains(Mnemonic, ".global");
  A.Adds = IsAtomic && containsAny(Mnemonic, {".add", ".inc"});
  A.Exchanges = IsAtomic && !A.Adds;
  A.Polls |= !IsAtomic && containsAny(Mnemonic, {".volatile", ".relaxed",
                                                 ".acquire", ".cv"});
  return A;
}

std::optional<Judgement>
launchcheck::judgeDriversFunction(std::string_view Name) {
  if (!isOneOf(Name, "vprintf __assertfail malloc free"))
    return std::nullopt;
  Judgement J;
  J.Asserts = Name == "__assertfail";
  return J;
}

flow::Access launchcheck::accessOfDriversFunction(std::string_view Name) {
  // A loop can wait for another thread to free memory.
  return {/*ReadsGlobal=*/Name == "malloc"};
}

Judgement launchcheck::judgeSpecialRegister(std::string_view Name) {
  PtxMeaning Meaning = meaningOfRegister(Name);
  if (Meaning == PtxMeaning::Harmless)
    return {};
  if (Meaning == PtxMeaning::Meets)
    return {"", concat("reads %", Name, ", which belongs to the block")};
  return {concat("reads %", Name, ", which shows the physical launch")};
}
