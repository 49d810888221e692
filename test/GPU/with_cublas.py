# TRY: python3 -c 'import torch' || exit 77; bin/launchcheck-run --arch=sm_75 -- python3 with_cublas.py
# SEE: arch= does not cover the kernels that a library chooses
# NOT: error:
import torch

matrix = torch.ones(4096, 4096, dtype=torch.bfloat16, device="cuda")
print((matrix @ matrix)[0, 0].item())
