//===- Estimate.cpp - What a register may hold in a launch ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Estimate.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;
using namespace launchcheck::ptx;

static constexpr Range Anything = {0, 0, 0};

Estimate Estimate::opaque(Type T) {
  // A short number may be loaded into a longer register.
  Range All = T.isInteger() && T.Bits < 64 ? Range::of(T) : Anything;
  return {All, All, /*IsBeyond=*/false, /*IsLoose=*/true,
          /*IsFree=*/!T.isInteger() || T.Bits >= 32};
}

Estimate Estimate::unknown() {
  return {Anything, Range(), /*IsBeyond=*/false, /*IsLoose=*/true};
}

bool Estimate::hidesWrap(Integer Offset) const {
  return Added + std::max<Integer>(Offset, 0) > Spare.Up ||
         Taken + std::max<Integer>(-Offset, 0) > Spare.Down;
}

static Room least(const Room &A, const Room &B) {
  return {std::min(A.Up, B.Up), std::min(A.Down, B.Down)};
}

Estimate ptx::inherit(Estimate Result, const std::vector<Estimate> &In) {
  for (const Estimate &Each : In) {
    Result.IsBeyond |= Each.IsBeyond;
    Result.IsLoose |= Each.IsLoose;
    Result.IsFree |= Each.IsFree;
    Result.Falls |= Each.Falls;
    Result.OnLoop.Varies |= Each.OnLoop.Varies;
  }
  return Result;
}

Estimate ptx::either(const Estimate &A, const Estimate &B, unsigned Bits) {
  Estimate Result = inherit(
      {hull(A.Asked, B.Asked, Bits), hull(A.Legal, B.Legal, Bits)}, {A, B});
  Result.Spare = least(A.Spare, B.Spare);
  Result.Added = std::max(A.Added, B.Added);
  Result.Taken = std::max(A.Taken, B.Taken);
  if (A.OnLoop.Base == B.OnLoop.Base)
    Result.OnLoop.Base = A.OnLoop.Base;
  return Result;
}

static std::optional<Integer> constantOf(const Estimate &E, Type T) {
  return E.Asked.constant() && E.Asked.constant() == E.Legal.constant() &&
                 !E.OnLoop.Varies
             ? E.Asked.as(T).constant()
             : std::nullopt;
}

static Integer saturate(Integer Value) {
  return std::clamp<Integer>(Value, -1, Room::Unlimited);
}

static Estimate sum(const Estimate &A, const Estimate &B, unsigned Bits) {
  Estimate Result = inherit(
      {add(A.Asked, B.Asked, Bits), add(A.Legal, B.Legal, Bits)}, {A, B});
  if (!A.OnLoop.Varies || !B.OnLoop.Varies)
    Result.OnLoop.Base = A.OnLoop.Varies ? A.OnLoop.Base : B.OnLoop.Base;
  if (Bits < 64)
    return Result;
  Result.Spare = least(A.Spare, B.Spare);
  for (const Estimate *Term : {&A, &B}) {
    std::optional<Integer> Constant = constantOf(*Term, {'s', 64});
    Result.Added += Constant ? std::max<Integer>(*Constant, 0) : Term->Added;
    Result.Taken += Constant ? std::max<Integer>(-*Constant, 0) : Term->Taken;
  }
  // No 32-bit sum gives a constant as large, at any scale.
  constexpr Integer Largest = Integer(1) << 63;
  Result.Added = std::min(Result.Added, Largest);
  Result.Taken = std::min(Result.Taken, Largest);
  return Result;
}

static Estimate product(const Estimate &A, const Estimate &B, unsigned Bits) {
  Estimate Result = inherit(
      {multiply(A.Asked, B.Asked, Bits), multiply(A.Legal, B.Legal, Bits)},
      {A, B});
  Result.Falls |= (A.IsBeyond && B.Asked.as({'s', Bits}).Low < 0) ||
                  (B.IsBeyond && A.Asked.as({'s', Bits}).Low < 0);
  std::optional<Integer> Factor = constantOf(B, {'s', Bits});
  const Estimate &Scaled = Factor ? A : B;
  if (!Factor)
    Factor = constantOf(A, {'s', Bits});
  if (!Factor || *Factor > INT32_MAX || *Factor < -INT32_MAX) {
    if (A.hidesWrap(0) || B.hidesWrap(0))
      Result.Spare.Up = -1;
    return Result;
  }
  auto Scale = [&](Integer Amount) {
    return saturate(Amount * std::max({*Factor, -*Factor, Integer(1)}));
  };
  Result.Spare = {Scale(Scaled.Spare.Up), Scale(Scaled.Spare.Down)};
  Result.Added = Scale(Scaled.Added);
  Result.Taken = Scale(Scaled.Taken);
  if (*Factor < 0) {
    std::swap(Result.Spare.Up, Result.Spare.Down);
    std::swap(Result.Added, Result.Taken);
  }
  return Result;
}

static Estimate negated(const Estimate &A, unsigned Bits) {
  return product(A, Estimate::constant(-1), Bits);
}

/// For the extension of \p N from 32 bits to 64. That a sum can wrap within the
/// limits is no excuse: NVVM tries it only with every index at its largest.
static Room roomOf(const Estimate &N, Type T) {
  if (!N.IsBeyond || (N.IsFree && N.Legal.wraps(T)))
    return {};
  // An unsigned i - 1 wraps in the first block, as it does in any launch.
  constexpr Integer LargestHalo = 1 << 24;
  Range Asked = N.Asked, All = Range::of(T);
  if (T.Kind != 's' && Asked.Low < 0 && Asked.High >= 0 &&
      Asked.Low >= std::max(N.Legal.Low, -LargestHalo))
    Asked.Low = 0;
  if (Asked.wraps(T))
    return N.IsLoose ? Room{0, 0} : Room{-1, -1};
  Asked = Asked.as(T);
  // A constant that the program takes from its pointer hides as much of one.
  Integer Margin = N.IsLoose ? 0 : 1 << 20;
  Room Spare{saturate(All.High - Asked.High - Margin)};
  if (N.Legal.wraps(T) ? N.Falls : Asked.Low < N.Legal.as(T).Low)
    Spare.Down = Asked.Low - All.Low;
  return Spare;
}

/// Reads the low bits of \p N as \p From, into a register of \p Bits.
static Estimate convert(const Estimate &N, Type From, unsigned Bits) {
  if (Bits <= From.Bits)
    return sum(N, Estimate::constant(0), Bits);
  Estimate Result = inherit({N.Asked.as(From), N.Legal.as(From)}, {N});
  Result.IsFree &= From.Bits >= 32;
  if (From.Bits == 32)
    Result.Spare = roomOf(N, From);
  return Result;
}

/// Applies \p Compute to the inputs as numbers of the type \p T.
template <typename Function>
static Estimate onNumbers(const std::vector<Estimate> &In, Type T,
                          Function Compute) {
  return inherit({Compute(In[0].Asked.as(T), In[1].Asked.as(T)),
                  Compute(In[0].Legal.as(T), In[1].Legal.as(T))},
                 In);
}

static Integer magnitude(const Range &R) { return std::max(R.High, -R.Low); }

static Range quotient(const Range &N, const Range &By) {
  if (By.Low < 0)
    return {-magnitude(N), magnitude(N)};
  Integer Least = std::max<Integer>(By.Low, 1), Most = std::max(By.High, Least);
  return {N.Low / (N.Low < 0 ? Least : Most),
          N.High / (N.High < 0 ? Most : Least)};
}

static Range remainderOf(const Range &N, const Range &By) {
  if (N.Low >= 0 && N.High < By.Low)
    return N;
  Integer Most = std::max<Integer>(magnitude(By) - 1, 0);
  return {std::clamp<Integer>(N.Low, -Most, 0),
          std::clamp<Integer>(N.High, 0, Most)};
}

static Range shiftedRight(const Range &N, const Range &By) {
  int Least = std::clamp<Integer>(By.Low, 0, 64),
      Most = By.Low < 0 ? 64 : std::min<Integer>(By.High, 64);
  return {N.Low >> (N.Low < 0 ? Least : Most),
          N.High >> (N.High < 0 ? Most : Least)};
}

static Estimate highProduct(const std::vector<Estimate> &In, Type T) {
  return onNumbers(In, T, [&](const Range &A, const Range &B) {
    // A long double has 64 bits of precision, so it is off by 1 at most.
    auto High = [&](Integer X, Integer Y) {
      return Integer(static_cast<long double>(X) * static_cast<long double>(Y) /
                     static_cast<long double>(powerOfTwo(T.Bits)));
    };
    auto [Low, Top] = std::minmax({High(A.Low, B.Low), High(A.Low, B.High),
                                   High(A.High, B.Low), High(A.High, B.High)});
    return Range{Low - (A.Low < 0 || B.Low < 0), Top + (T.Bits == 64)};
  });
}

static Estimate masked(const std::vector<Estimate> &In, unsigned Bits) {
  Type T{'u', Bits};
  std::optional<Integer> Mask = constantOf(In[1], T);
  if (Bits == 64 && Mask == UINT32_MAX)
    return convert(In[0], {'u', 32}, 64);
  Range Legal = In[0].Legal.as(T);
  Integer Low = Mask && Legal.High <= *Mask ? Legal.Low & *Mask : 0;
  Integer High = Mask ? std::min(Legal.High, *Mask) & *Mask : 0;
  return inherit({{0, std::min(In[0].Asked.as(T).High, In[1].Asked.as(T).High)},
                  {std::min(Low, High), High}},
                 In);
}

/// It is often a sum of numbers that have no bit in common.
static Estimate merged(const std::vector<Estimate> &In, unsigned Bits) {
  Type T{'u', Bits};
  Estimate Result = sum(In[0], In[1], Bits);
  Range A = In[0].Asked.as(T), B = In[1].Asked.as(T);
  Result.Asked = {std::max(A.Low, B.Low),
                  std::min(A.High + B.High, Range::of(T).High)};
  A = In[0].Legal.as(T), B = In[1].Legal.as(T);
  Result.Legal = {std::max(A.Low, B.Low), std::max(A.High, B.High)};
  Result.OnLoop.Base = {};
  return Result;
}

static Estimate flipped(const std::vector<Estimate> &In, unsigned Bits) {
  Type T{'u', Bits};
  Integer Ones = 0;
  for (const Estimate &Each : In) {
    // Bits that are all unknown stay so.
    if (Range Legal = Each.Legal.as(T);
        Each.IsFree && Legal.High - Legal.Low == Range::of(T).High)
      return inherit(Estimate::opaque({}), In);
    while (Ones < Each.Asked.as(T).High)
      Ones = Ones * 2 + 1;
  }
  Estimate Result = inherit(Estimate::unknown(), In);
  Result.Asked = {0, Ones};
  return Result;
}

static Estimate multiplied(const Statement &S,
                           const std::vector<Estimate> &In) {
  Type T = S.type();
  unsigned Bits = T.Bits * (S.has(".wide") ? 2 : 1);
  Estimate Result = S.has(".hi") ? highProduct(In, T)
                                 : product(convert(In[0], T, Bits),
                                           convert(In[1], T, Bits), Bits);
  return In.size() > 2 ? sum(Result, In[2], Bits) : Result;
}

static std::optional<Estimate> shifted(std::string_view Opcode, Type T,
                                       const std::vector<Estimate> &In) {
  std::optional<Integer> By = constantOf(In[1], {'u', 32});
  if (Opcode == "shl")
    return By && *By < T.Bits
               ? std::optional(product(
                     In[0], Estimate::constant(powerOfTwo(*By)), T.Bits))
               : std::nullopt;
  Estimate Result = onNumbers(In, T, shiftedRight);
  // After a shift to the left, this extends the sign of the low half.
  if (T.Bits == 64 && T.Kind == 's' && By > 16 && By <= 32 && In[0].IsBeyond &&
      !In[0].Legal.wraps(T) && In[0].Legal.as(T).High > UINT32_MAX) {
    Estimate Half = inherit({{In[0].Asked.Low >> 32, In[0].Asked.High >> 32},
                             {In[0].Legal.Low >> 32, In[0].Legal.High >> 32}},
                            In);
    Result.Spare =
        In[0].Asked.Zeros < 64 ? Room{0, 0} : roomOf(Half, {'s', 32});
  }
  return Result;
}

static std::optional<Estimate> computeBinary(const Statement &S,
                                             const std::vector<Estimate> &In) {
  std::string_view Opcode = S.opcode();
  Type T = S.type();
  if (isOneOf(Opcode, "add sub"))
    return sum(In[0], Opcode == "add" ? In[1] : negated(In[1], T.Bits), T.Bits);
  if (isOneOf(Opcode, "mul mad"))
    return multiplied(S, In);
  if (isOneOf(Opcode, "shl shr"))
    return shifted(Opcode, T, In);
  if (isOneOf(Opcode, "div rem"))
    return onNumbers(In, T, Opcode == "div" ? quotient : remainderOf);
  if (isOneOf(Opcode, "and or"))
    return Opcode == "and" ? masked(In, T.Bits) : merged(In, T.Bits);
  if (Opcode == "xor")
    return flipped(In, T.Bits);
  if (Opcode == "selp")
    return either(In[0], In[1], T.Bits);
  if (isOneOf(Opcode, "min max"))
    return onNumbers(In, T, [&](const Range &A, const Range &B) {
      return Opcode == "min"
                 ? Range{std::min(A.Low, B.Low), std::min(A.High, B.High)}
                 : Range{std::max(A.Low, B.Low), std::max(A.High, B.High)};
    });
  return std::nullopt;
}

static std::optional<Estimate> computeUnary(const Statement &S,
                                            const Estimate &N) {
  std::string_view Opcode = S.opcode();
  Type T = S.type();
  if (isOneOf(Opcode, "mov cvta"))
    return N;
  if (isOneOf(Opcode, "neg not"))
    return sum(negated(N, T.Bits), Estimate::constant(Opcode == "not" ? -1 : 0),
               T.Bits);
  if (Type To = S.type(1); Opcode == "cvt" && To.isInteger())
    return To.Bits < std::min(T.Bits, 32U) ? convert(N, To, 32)
                                           : convert(N, T, To.Bits);
  if (isOneOf(Opcode, "clz popc"))
    return inherit({{0, T.Bits}, Range()}, {N});
  return std::nullopt;
}

static Estimate compute(const Statement &S, const std::vector<Estimate> &In) {
  Type T = S.type();
  if (isOneOf(S.opcode(), "ld ldu atom shfl tex suld mul24 mad24") ||
      !T.isInteger() || (T.Bits == 64 && S.has(".wide")))
    return Estimate::opaque(isOneOf(S.opcode(), "ld ldu") ? T : Type());
  if (!In.empty() && !S.has(".sat"))
    if (std::optional<Estimate> Result =
            In.size() == 1 ? computeUnary(S, In[0]) : computeBinary(S, In))
      return *Result;
  return inherit(Estimate::unknown(), In);
}

Estimate ptx::evaluate(const Statement &S, const std::vector<Estimate> &In) {
  Estimate Result = compute(S, In);
  if (isOneOf(S.opcode(), "and rem") ||
      (S.opcode() == "min" && S.type().Kind != 's'))
    for (const Estimate &Bound : In)
      Result.IsFree &= Bound.IsFree;
  // No limit tells a compiler anything of it.
  Result.IsBeyond &= !Result.IsFree || Result.Legal.Zeros;
  return Result;
}
