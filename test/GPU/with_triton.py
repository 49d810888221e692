# TRY: python3 -c 'import torch, triton' || exit 77; bin/launchcheck-run --mode=repair -- python3 with_triton.py; test $? = 1
# SEE: error: grid.y is 70000
# SEE: not corrected: the kernel's compiler may have relied on the limit
# SEE: ^0 of 70000$
# SEE: ^the profiler saw [1-9]
import contextlib

import torch
import triton
import triton.language as tl


@triton.jit
def mark(rows):
    tl.store(rows + tl.program_id(1), 1)


rows = torch.zeros(70000, dtype=torch.int32, device="cuda")
with contextlib.suppress(RuntimeError):
    mark[(1, 70000)](rows)
with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
    print(rows.sum().item(), "of 70000")
print("the profiler saw", sum("kernel" in event.name for event in profile.events()))
