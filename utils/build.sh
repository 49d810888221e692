# shellcheck shell=bash
# Sourced by the other scripts, with $root set. It installs what is missing,
# builds, and sets $build and $cuda. With $assertions set, the build keeps them.

# shellcheck source=utils/packages.sh disable=SC2154
source "$root/utils/packages.sh"

install_packages cmake ninja-build g++ python3 clang-22 clang-tools-22 libclang-22-dev libclang-cpp22-dev \
  llvm-22-dev llvm-22-tools libz3-4 nlohmann-json3-dev libgtest-dev liblz4-dev libzstd-dev
choose_cuda
cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
  -DCUDAToolkit_ROOT="$cuda" -DLAUNCHCHECK_WERROR=ON ${assertions:+-DLAUNCHCHECK_ASSERTIONS=ON}
# A terminal shows the progress on one line.
if [[ -t 1 ]]; then quiet=; else quiet=--quiet; fi
cmake --build "$build" -j "$(nproc)" -- $quiet
