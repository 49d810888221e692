#!/usr/bin/env bash
# Usage: fix.sh RULES [FLAG...]
# Fixes a.cu and writes the notes on that. The result must build, be what the
# patch gives, and stay as it is after a second run.
set -euo pipefail
nvcc=(nvcc -std=c++17 -w -gencode 'arch=compute_80,code=sm_80' -gencode 'arch=compute_90,code=sm_90' "${@:2}")
check() {
  launchcheck --exit-zero --enable="$1" "$2" a.cu -- "${nvcc[@]}"
}
git init -q .
check "$1" --diff >fixes.patch 2>/dev/null
patch -s --binary -o patched.cu a.cu fixes.patch
check "$1" --fix | grep 'note: \(not \)\?fixed' | sort -t: -k2n >notes
cmp a.cu patched.cu
check "$1" --fix >/dev/null
cmp a.cu patched.cu
"${nvcc[@]}" -c a.cu
