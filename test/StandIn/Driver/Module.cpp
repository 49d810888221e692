//===- Module.cpp - Kernels, read from PTX --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <algorithm>
#include <cstring>
#include <cupti.h>
#include <sstream>

using namespace standin;

#define API EXPORT CUresult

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

/// The last PTX of an image, which is not compressed.
static std::string ptxOf(const void *Image) {
  const char *Start = static_cast<const char *>(Image);
  if (!std::strncmp(Start, "\xB1\x43\x62\x46", 4))
    Start = static_cast<const char *const *>(Image)[1];
  if (std::strncmp(Start, "\x50\xED\x55\xBA", 4) != 0)
    return Start;
  std::string Whole(Start, 16 + reinterpret_cast<const uint64_t *>(Start)[1]);
  size_t Ptx = Whole.rfind(".version ");
  return Ptx == std::string::npos ? "" : Whole.c_str() + Ptx;
}

static CUmodule loadModule(const void *Image) {
  std::string Ptx = ptxOf(Image);
  auto *Module = new CUmod_st;
  Module->Target = numberAfter(Ptx, ".target sm_");
  bool InParameters = false;
  CUfunction Current = nullptr;
  std::istringstream Lines(Ptx);
  for (std::string Line; std::getline(Lines, Line);) {
    auto Has = [&](const char *Part) {
      return Line.find(Part) != std::string::npos;
    };
    InParameters &= !Has(")");
    if (Has(".entry ")) {
      InParameters = !Has(")");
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
    } else if (Has(".global ") && Has(".align ")) {
      Module->Strings[nameBefore(Line.substr(0, Line.find('[')), ';')];
    } else if (InParameters && Has(".param ")) {
      ++Current->Parameters;
    } else if (Current && Has(".maxntid ")) {
      Function &F = Current->Resources;
      F.LaunchBound = numberAfter(Line, ".maxntid ");
      while (F.maxThreads() < F.LaunchBound)
        --F.Registers;
    } else if (Current && Has(".maxnreg ")) {
      unsigned &Registers = Current->Resources.Registers;
      Registers = std::min(Registers, numberAfter(Line, ".maxnreg "));
    } else if (Current && Has(".shared .align") && !Has(".extern")) {
      Current->Resources.StaticShared += numberAfter(Line, "[");
      Current->Resources.Allowance -= numberAfter(Line, "[");
    }
  }
  return Module;
}

static void trace(const char *Verb, CUmodule Module) {
  for (const auto &[Name, F] : Module->Functions)
    if (std::getenv("STANDIN_TRACE") && Name.find("_from_ptx") != Name.npos)
      std::fprintf(stderr, "%s %s for %u threads\n", Verb, Name.c_str(),
                   F.Resources.LaunchBound);
}

API cuModuleLoadData(CUmodule *Out, const void *Image) {
  return give(Out, loadModule(Image));
}

API cuModuleLoadDataEx(CUmodule *Out, const void *Image, unsigned,
                       CUjit_option *, void **) {
  cuModuleLoadData(Out, Image);
  trace("compiled", *Out);
  return CUDA_SUCCESS;
}

API cuModuleUnload(CUmodule Module) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuModuleUnload, Module, [&] {
    trace("unloaded", Module);
    delete Module;
    return CUDA_SUCCESS;
  });
}

API cuModuleGetFunction(CUfunction *Out, CUmodule Module, const char *Name) {
  auto It = Module->Functions.find(Name);
  return traced(CUPTI_DRIVER_TRACE_CBID_cuModuleGetFunction,
                cuModuleGetFunction_params{Out, Module, Name}, [&] {
                  return It == Module->Functions.end() ? CUDA_ERROR_NOT_FOUND
                                                       : give(Out, &It->second);
                });
}

API cuModuleGetGlobal(CUdeviceptr *Address, size_t *Size, CUmodule Module,
                      const char *Name) {
  auto It = Module->Strings.find(Name);
  if (It == Module->Strings.end())
    return CUDA_ERROR_NOT_FOUND;
  *Size = It->second.size();
  return give(Address, reinterpret_cast<CUdeviceptr>(It->second.data()));
}

struct CUlib_st {
  CUmodule Module;
};

API cuLibraryLoadData(CUlibrary *Out, const void *Image, CUjit_option *,
                      void **, unsigned, CUlibraryOption *, void **, unsigned) {
  return give(Out, new CUlib_st{loadModule(Image)});
}

API cuLibraryGetModule(CUmodule *Out, CUlibrary Library) {
  return give(Out, Library->Module);
}

API cuLibraryGetKernel(CUkernel *Out, CUlibrary Library, const char *Name) {
  return Library->Module->Functions.count(Name) ? give(Out, nullptr)
                                                : CUDA_ERROR_NOT_FOUND;
}

API cuLibraryUnload(CUlibrary Library) {
  cuModuleUnload(Library->Module);
  delete Library;
  return CUDA_SUCCESS;
}
