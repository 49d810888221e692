# ruff: noqa: F821
# lit provides "config" and "lit_config".
import os
from pathlib import Path

import lit.formats

tests = Path(__file__).parent
stand_in = f"{config.build}/test/stand-in"

config.name = "LaunchCheck"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs"]
# A test that hangs fails by its name. The longest takes five minutes.
if lit_config.maxIndividualTestTimeIsSupported[0]:
    lit_config.maxIndividualTestTime = 1200
config.test_source_root = str(tests)
config.test_exec_root = f"{config.build}/test"
# Otherwise a build folder within the project would give its style to the fixes.
Path(config.test_exec_root, ".clang-format").write_text("DisableFormat: true\n")
config.environment["PATH"] = os.pathsep.join(
    [f"{config.build}/bin", config.llvm_tools, f"{config.cuda}/bin", os.environ["PATH"]]
)
config.environment["CUDA_HOME"] = config.cuda
config.environment["XDG_CACHE_HOME"] = f"{config.build}/test/cache"
if Path("/dev/nvidiactl").exists():
    config.available_features.add("gpu")
if Path(f"{config.build}/test/Fuzz/OptionsFuzzer").exists():
    config.available_features.add("fuzzers")
# utils/test provides these.
deps = tests.parent / ".deps"
if any(Path(config.build).glob("wheel/*.whl")) and (deps / "python-3.9").exists():
    config.available_features.add("wheel")
if (deps / "cuda-12.0-conda").exists() and (deps / "cuda-13.2-conda").exists():
    config.available_features.add("toolkits")
if (deps / "julia").exists():
    config.available_features.add("julia")
if Path("/lib/ld-linux.so.2").exists():
    config.available_features.add("i386")
if os.geteuid() == 0:
    config.available_features.add("root")

flags = f"-std=c++17 --cuda-path={config.cuda} -Wno-unknown-cuda-version -Wno-unused-value"
config.substitutions += [
    ("%check", "%clang -fplugin=%plugin -fsyntax-only --cuda-host-only --offload-arch=sm_90"),
    ("%verify", "-Xclang -verify -Xclang -verify-ignore-unexpected=note"),
    ("%option", "-fplugin-arg-launchcheck"),
    ("%clang", f"clang++ {flags}"),
    ("%tidy", f"clang-tidy -load={config.build}/lib/LaunchCheckTidy.so --quiet"),
    ("%flags", flags),
    ("%plugin", f"{config.build}/lib/LaunchCheck.so"),
    # The stand-in driver reads kernels from the PTX.
    (
        "%link",
        f"launchcheck-clang++ {flags} -w -g1 --offload-arch=sm_90 --cuda-include-ptx=all"
        f" -Xcuda-fatbinary --compress=false -L{stand_in} -lcudart",
    ),
    ("%nvcc", "nvcc -std=c++17 -w -c -arch=sm_90 -Xfatbin=-compress=false -Xcompiler=-g1"),
    ("%run", f"env LD_LIBRARY_PATH={stand_in}"),
    ("%write-twins", f"{config.build}/test/write-twins"),
    ("%python", f"{deps}/python-3.13/bin/python"),
    ("%julia", f"{deps}/julia/bin/julia --startup-file=no"),
    ("%oldest-python", f"{deps}/python-3.9/bin/python"),
    ("%wheel-tools", f"{deps}/wheel-tools"),
    ("%build", config.build),
    ("%cuda", config.cuda),
    ("%root", str(tests.parent)),
]
