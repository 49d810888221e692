# Profilers work beside launchcheck-run, and see the twin.
# BUILD: $NVCC $S/injected.cu -o profiled -lcuda
# TRY: python3 -c 'import torch' || exit 77; bin/launchcheck-run --mode=repair -- python3 with_profilers.py
# SEE: vectorized_elementwise_kernel
# NOT: launchcheck
# TRY: ncu --metrics launch__grid_size ./profiled one | grep -q launch__grid_size || exit 77; bin/launchcheck-run --mode=repair -- ncu --metrics launch__grid_size ./profiled 2> /dev/null; test $? = 1
# SEE: launch__grid_size +70,?001
import torch

with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
    (torch.ones(4096, device="cuda") * 2).cpu()
print(*(event.name for event in profile.events()), sep="\n")
