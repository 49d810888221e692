//===- Polynomial.h - Numbers in terms of symbols -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_TWIN_POLYNOMIAL_H
#define LAUNCHCHECK_LIB_TWIN_POLYNOMIAL_H

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace launchcheck::flow {

struct Symbol {
  enum Kinds : uint8_t {
    /// It is the same in every round.
    Fixed,
    /// What the variable \c Id held when the round began.
    Carried,
    /// It comes from loads whose addresses the loop does not change.
    Reloaded,
    /// It was drawn from a counter at such an address, which only grows.
    Ticket,
    /// What halving dropped: 0 or 1/2.
    Rounding,
    Sign,
    Unknown
  };
  Kinds Kind;
  uint64_t Id;

  bool operator<(const Symbol &Other) const {
    return std::tie(Kind, Id) < std::tie(Other.Kind, Other.Id);
  }
  bool operator==(const Symbol &Other) const {
    return Kind == Other.Kind && Id == Other.Id;
  }
};

/// Its coefficients are whole numbers and their halves, so a double is exact.
struct Polynomial {
  /// The symbols are sorted.
  using Product = std::vector<Symbol>;
  /// No coefficient is zero.
  std::map<Product, double> Terms;

  explicit Polynomial(double Constant = 0) { add({}, Constant); }
  explicit Polynomial(Symbol S) { add({S}, 1); }

  void add(const Product &P, double Coefficient) {
    double &Sum = Terms[P];
    Sum += Coefficient;
    if (Sum == 0)
      Terms.erase(P);
  }

  Polynomial plus(const Polynomial &Other, double Times = 1) const {
    Polynomial Sum = *this;
    for (const auto &[P, Coefficient] : Other.Terms)
      Sum.add(P, Coefficient * Times);
    return Sum;
  }

  Polynomial times(const Polynomial &Other) const {
    Polynomial Result;
    for (const auto &[Left, A] : Terms) {
      for (const auto &[Right, B] : Other.Terms) {
        Product Both(Left.size() + Right.size());
        std::merge(Left.begin(), Left.end(), Right.begin(), Right.end(),
                   Both.begin());
        Result.add(Both, A * B);
      }
    }
    return Result;
  }

  /// Less the terms that are one symbol of this kind, times a number.
  Polynomial without(Symbol::Kinds Kind) const {
    Polynomial Rest;
    for (const auto &[P, Coefficient] : Terms)
      if (P.size() != 1 || P[0].Kind != Kind)
        Rest.add(P, Coefficient);
    return Rest;
  }

  bool hasOnly(std::initializer_list<Symbol::Kinds> Kinds) const {
    for (const auto &Term : Terms)
      for (Symbol S : Term.first)
        if (!std::count(Kinds.begin(), Kinds.end(), S.Kind))
          return false;
    return true;
  }

  double constant() const { return Terms.count({}) ? Terms.at({}) : 0; }

  bool operator==(const Polynomial &Other) const {
    return Terms == Other.Terms;
  }
  bool operator<(const Polynomial &Other) const { return Terms < Other.Terms; }
};

} // namespace launchcheck::flow

#endif // LAUNCHCHECK_LIB_TWIN_POLYNOMIAL_H
