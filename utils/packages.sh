# shellcheck shell=bash
# Sourced by the other scripts, with $root set. It has what installs dependencies.

# shellcheck disable=SC2034,SC2154
build=${LAUNCHCHECK_BUILD:-$root/build}
deps=$root/.deps
conda_arch=$(uname -m | sed s/x86_64/64/)

toolchain=$deps/toolchain

as_root() {
  if ((EUID)); then sudo -n "$@"; else "$@"; fi
}

has_apt() {
  command -v apt-get >/dev/null && as_root true 2>/dev/null
}

# Usage: install_packages DEBIAN_PACKAGE...
# With no apt or no root, all the tools come from conda-forge instead.
install_packages() {
  [[ -d $toolchain ]] && use_toolchain && return
  local missing=()
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *' installed' ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if has_apt; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  else
    echo "There is no apt with root, so the tools go into $toolchain, from conda-forge." >&2
    install_from_conda_forge "$toolchain" {clangxx,clangdev,clang-tools,compiler-rt,llvm-tools,lit}=22 gxx=14 \
      cmake ninja make python=3.13 nlohmann_json gtest zstd-static lz4-c-static=1.9 lz4-c=1.9 zlib \
      bear file git patch valgrind shellcheck mypy psutil
    use_toolchain
  fi
}

use_toolchain() {
  export PATH=$toolchain/bin:$toolchain/libexec/llvm:$PATH CMAKE_PREFIX_PATH=$toolchain
}

# Usage: install_from_conda_forge PREFIX PACKAGE...
install_from_conda_forge() {
  local micromamba
  if ! micromamba=$(PATH=$PATH:$deps/bin command -v micromamba); then
    ! has_apt || install_packages ca-certificates curl bzip2
    mkdir -p "$deps"
    curl -fsSL "https://micro.mamba.pm/api/micromamba/linux-$conda_arch/latest" | tar -xj -C "$deps" bin/micromamba
    micromamba=$deps/bin/micromamba
  fi
  "$micromamba" create -y -q --override-channels -c conda-forge -p "$@" >/dev/null
}

# The oldest Python and pytest that the package serves, and new ones.
install_pythons() {
  [[ -x $deps/python-3.9/bin/pytest ]] ||
    install_from_conda_forge "$deps/python-3.9" python=3.9 pip pytest=7 pytest-xdist ipython
  [[ -x $deps/python-3.13/bin/pytest ]] ||
    install_from_conda_forge "$deps/python-3.13" python=3.13 pip pytest pytest-xdist ipython mypy scikit-build-core
}

# Gives conda-forge's toolkit the layout of NVIDIA's, which Clang expects.
install_cuda() {
  cuda=$deps/cuda-$1
  [[ -d $cuda/include ]] && return
  local prefix=$cuda-conda
  install_from_conda_forge "$prefix" "cuda-version=$1" cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev \
    cuda-cudart-static cuda-cupti-dev cuda-cccl cuda-driver-dev libcurand-dev
  mkdir -p "$cuda"
  ln -sfn "$prefix/bin" "$cuda/bin"
  ln -sfn "$prefix/nvvm" "$cuda/nvvm"
  ln -sfn "$prefix/targets" "$cuda/targets"
  ln -sfn "$prefix"/targets/*/lib "$cuda/lib64"
  ln -sfn "$prefix"/targets/*/include "$cuda/include"
}

find_cuda() {
  local nvcc
  nvcc=$(realpath "$(command -v nvcc || echo /)")
  for cuda in "${CUDA_HOME:-}" "${nvcc%/bin/nvcc}" /usr/local/cuda; do
    [[ -x $cuda/bin/nvcc && -f $cuda/include/curand_mtgp32_kernel.h ]] &&
      [[ -f $cuda/include/cupti.h || -d $cuda/extras/CUPTI ]] && return
  done
  return 1
}

# Sets $cuda.
choose_cuda() {
  if [[ -n ${LAUNCHCHECK_CUDA_VERSION:-} ]] || ! find_cuda; then
    install_cuda "${LAUNCHCHECK_CUDA_VERSION:-12.9}"
  fi
}
