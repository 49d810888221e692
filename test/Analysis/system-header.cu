// A library's launch is reported where the user's value enters it.
// RUN: %check %verify %s
// RUN: %tidy --config={} -checks='-*,launchcheck-*-dim,-*unbounded*' %s -- %flags 2>&1 | grep 'system-header.cu.*warning:' | count 2
#include "Inputs/library.h"
void user() {
  parallelFor(100, 0);
  parallelFor(70000, 0); // expected-warning {{grid.y is 70000}}
  parallelFor<2048>(1, 0); // expected-warning {{block.x is 2048}} expected-warning 0-1 {{launch-bounds}}
  ownFault();
}
