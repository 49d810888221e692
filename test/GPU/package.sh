# shellcheck shell=bash
# Usage: source package.sh MODULES
# Enters a new environment with the packed wheel, which also sees the libraries
# of the current one. Exits with 77 unless there is a wheel and those modules.
wheels=(*.whl)
[[ -f ${wheels[0]} ]] && python3 -c "import importlib.util as u; exit(not all(map(u.find_spec, '$1'.split(','))))" || exit 77
if [[ ! -x env/bin/launchcheck ]]; then
  python3 -m venv --without-pip env
  python3 -c 'import site; print(*site.getsitepackages(), sep="\n")' >"$(echo env/lib/*/site-packages)/outer.pth"
  env/bin/python3 -m pip install -q --no-index "${wheels[0]}"
fi
export PATH=$PWD/env/bin:$PATH XLA_PYTHON_CLIENT_PREALLOCATE=false
