# shellcheck shell=bash
# Usage: source enter.sh PYTHON BUILD TEST
# Installs the wheel and the stand-in libraries into a new environment outside the
# checkout, and enters a folder there with the files of the test.
inputs=$(dirname "${BASH_SOURCE[0]}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$1" -m venv --system-site-packages --without-pip "$work/env"
export PATH=$work/env/bin:$PATH LD_LIBRARY_PATH=$2/test/stand-in COLUMNS=160
python -m pip install -q --root-user-action=ignore --no-index "$2"/wheel/*.whl
packages=$(python -c 'import site; print(site.getsitepackages()[0])')
split-file "$inputs/libraries.txt" "$work/libraries"
cp -r "$work"/libraries/* "$packages"
for library in cupy/_core/raw.so torch/libtorch_cuda.so; do
  clang++ -shared -fPIC "$packages/native.cpp" -o "$packages/$library"
done
split-file "$3" "$work/my project"
cd "$work/my project" || return
