//===- Module.cpp - Kernels, read from PTX --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <algorithm>
#include <sstream>

/// The number after \p Marker, or 0.
static unsigned numberAfter(const std::string &Text,
                            const std::string &Marker) {
  size_t At = Text.find(Marker);
  return At == std::string::npos
             ? 0
             : std::strtoul(Text.c_str() + At + Marker.size(), nullptr, 10);
}

/// The name that ends just before \p End.
static std::string nameBefore(const std::string &Line, char End) {
  std::string Head = Line.substr(0, Line.find(End));
  return Head.substr(Head.rfind(' ') + 1);
}

CUmod_st *standin::loadModule(const std::string &Ptx) {
  auto *Module = new CUmod_st;
  CUfunction Current = nullptr;
  std::istringstream Lines(Ptx);
  for (std::string Line; std::getline(Lines, Line);) {
    auto Has = [&](const char *Part) {
      return Line.find(Part) != std::string::npos;
    };
    if (Has(".entry ")) {
      std::string Name = nameBefore(Line, '(');
      Current =
          &(Module->Functions[Name] = {
                Name, Module, 0, {std::max(numberAfter(Name, "Regs"), 32U)}});
      if (Has("__lc")) {
        unsigned &Registers = Current->Resources.Registers;
        Registers = std::max(Registers, numberAfter(Name, "TwinNeeds"));
        Current->StackBytes = numberAfter(Name, "TwinStack");
      }
    } else if (Has(".global ") && Has("= {")) {
      std::istringstream Bytes(Line.substr(Line.find('{') + 1));
      std::string &Text = Module->Strings[nameBefore(Line, '[')];
      for (int Byte; Bytes >> Byte; Bytes.ignore())
        Text += char(Byte);
    } else if (Has(".global ") && Has(" = ")) {
      Module->Strings[nameBefore(Line.substr(0, Line.find(" = ")), '\0')];
    } else if (Current && Has(".param ") &&
               Has((Current->Name + "_param_").c_str())) {
      ++Current->Parameters;
    } else if (Current && Has(".maxntid ")) {
      Function &F = Current->Resources;
      F.LaunchBound = numberAfter(Line, ".maxntid ");
      while (F.maxThreads() < F.LaunchBound)
        --F.Registers;
    } else if (Current && Has(".shared .align") && !Has(".extern")) {
      Current->Resources.StaticShared += numberAfter(Line, "[");
      Current->Resources.Allowance -= numberAfter(Line, "[");
    }
  }
  return Module;
}
