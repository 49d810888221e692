// RUN: %clang -fplugin=%plugin -fsyntax-only --offload-arch=sm_80 --offload-arch=sm_86 --offload-arch=sm_89 %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// CHECK: warning: the block needs 120000 bytes of shared memory, above the limit of 101376 on sm_86, sm_89 [launchcheck-shared-memory]
// CHECK: warning: block.x is 2048, above the limit of 1024 on sm_80, sm_86, sm_89

// RUN: not %check -Werror %s 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: not %check -w %option-error %s 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: error: block.x is 2048
// RUN: %check -w %s 2>&1 | count 0
// RUN: %check %option-disable=launchcheck-block-dim %s 2>&1 | count 0

// RUN: %check -Werror %option-disable=block-dim %option-arch=sm_990 %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN --implicit-check-not=warning:
// UNKNOWN: warning: launchcheck: the limits of sm_990 are not known

// RUN: not %check %option-colour %s 2>&1 | grep "unknown option 'colour'"
// RUN: not %check %option-enable=grid %s 2>&1 | grep "unknown rule 'grid' ('launchcheck explain' lists them)"
// RUN: not %check %option-arch=volta %s 2>&1 | grep "'volta' is not an architecture"
// RUN: not %check %option-registers=%t.none %s 2>&1 | grep "%t.none.*No such file"

// A file with no CUDA compiles to the same object.
// RUN: echo 'int f(int x) { return x + 1; }' > %t.cpp
// RUN: clang++ -O2 -c %t.cpp -o %t.plain.o
// RUN: launchcheck-clang++ --launchcheck=repair -Werror -O2 -c %t.cpp -o %t.o
// RUN: cmp %t.o %t.plain.o

// RUN: not launchcheck-clang++ --launchcheck=mend %s 2>&1 | grep "'mend' is not a mode"
// RUN: not env LAUNCHCHECK_CLANG=g++ launchcheck-clang++ %s 2>&1 | grep 'the plugin is for Clang 22'
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: launchcheck-clang++ --launchcheck=instrument --cuda-host-only -save-temps -c %s 2>&1 | grep 'this file is not instrumented'

__global__ void k() {}
void launch() {
  k<<<1, 32, 120000>>>();
  k<<<1, 2048>>>();
}
