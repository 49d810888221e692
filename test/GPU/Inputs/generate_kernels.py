#!/usr/bin/env python3
"""Prints random kernels whose results do not depend on the order of threads.

Usage: generate_kernels.py SEED COUNT [hazards [unstated]]

"unstated" leaves out the assumptions about an index, of which PTX keeps no trace.
"""

import random
import sys

# Each updates the thread's V or F. K is a random odd number.
ALONE = [
    "V = V * {K} + threadIdx.{axis} * blockDim.{other} + blockIdx.{other} * gridDim.{axis};",
    "V ^= blockIdx.{axis} / {small} + threadIdx.{other} % {small} + (blockIdx.{other} >> 3);",
    "F = F * 0.75f + float(V % 1024) / float(blockDim.{axis} + {small}); V += __float_as_uint(sqrtf(F));",
    "atomicAdd(&Bins[V % 64], V * {K});",
    "atomicMax(&Bins[64 + blockIdx.{axis} % 64], V);",
    "for (unsigned I = Global; I < {K} % 50000; I += Total) atomicAdd(&Bins[128 + I % 64], I * V);",
    "V += __shfl_sync(Mask, V, (Lane + {small}) % __popc(Mask));",
    "V ^= __ballot_sync(Mask, V & {small}) + __any_sync(Mask, V % 37 == 0);",
    "V += laneId() * {K};",
    "V += helper(V, {small});",
    "V += churn<90>(Rounds);",
    "V += cg::this_thread_block().thread_rank() * cg::this_thread_block().group_index().{axis};",
    "if (Threads % 32 == 0) {{ auto Tile = cg::tiled_partition<{tile}>(cg::this_thread_block());"
    " V += Tile.shfl_xor(V, 1) + Tile.thread_rank() + Tile.meta_group_rank() * Tile.meta_group_size(); }}",
    "if ((blockIdx.x + blockIdx.{axis} * 3) % 11 == {small}) return;",
]
TOGETHER = [
    "Fixed[Local] = V; __syncthreads(); V += Fixed[(Local + {K}) % Threads]; __syncthreads();",
    "Dynamic[Local] = V; cg::this_thread_block().sync(); V ^= Dynamic[Threads - 1 - Local]; __syncthreads();",
    "V += __syncthreads_count(V & 1);",
    "if (!Local) Fixed[0] = 0; __syncthreads(); atomicAdd(Fixed, V); __syncthreads(); V ^= Fixed[0]; __syncthreads();",
]
# Each relies on something that a twin may lack, and adds to Error if that fails. hazards.cu has the helpers.
HAZARDS = [
    "Error += descend({depth}) - {depth} * position();",
    "Error += apart(blockIdx.{axis}) - blockIdx.{axis} - threadIdx.y;",
    "Error += through(indexed) - blockIdx.y / 65536;",
    "assert(Out);",
    'asm("mov.u32 %0, %%ctaid.{axis};" : "=r"(V)); Error += V - blockIdx.{axis};',
    'asm("{{ .reg .u32 t; mov.u32 t, %%tid.{axis}; add.u32 %0, t, 0; }}" : "=r"(V)); Error += V - threadIdx.{axis};',
    "Error += mirrorByName();",
    "Error += mirror<{tile}>();",
    "Error += mirrorByTable();",
    "__builtin_assume({limit}); Error += {quotient};",
    "if (!({limit})) __builtin_unreachable(); Error += {quotient};",
    "require({limit}); Error += {quotient};",
    "Error += awaitLastThread(Flags);",
    "if (AllResident) Error += awaitAllBlocks(Flags);",
    "Error += churn<{registers}>(Rounds);",
    "cuda::atomic_ref<unsigned, cuda::thread_scope_device>(Flags[1]).fetch_add(1);",
    "Error += cg::this_grid().block_rank() - linearBlock();",
]
LIMITS = [("blockIdx.y", 65535), ("blockIdx.z", 65535), ("threadIdx.z", 63), ("threadIdx.x", 1023)]


def hazardous_kernel(number: int, chance: random.Random) -> str:
    bound = chance.choice([None, None, 128])
    body = ""
    for step in [HAZARDS[number % len(HAZARDS)], *chance.sample(HAZARDS, chance.randint(0, 2))]:
        index, most = chance.choice(LIMITS)
        text = step.format(
            depth=chance.choice([2, 12, 20]),
            axis=chance.choice("xyz"),
            tile=bound or 1024,
            limit=f"{index} <= {most}",
            quotient=f"{index} / {most + 1} - opaque({index}) / {most + 1}",
            registers=chance.choice([20, 28, 60]),
        )
        body += f"  {text}\n" * (text not in body)
    attribute = f"__launch_bounds__({bound}) " if bound else ""
    return f"KERNEL({attribute}generated{number}) {{\n  unsigned Error = 0, V;\n{body}  sign(Out, Error);\n}}\n"


def kernel(number: int, chance: random.Random) -> str:
    steps = chance.choices(ALONE + TOGETHER * (number % 2 * 2), k=chance.randint(4, 12))
    body = "".join(
        "  "
        + step.format(
            K=chance.randrange(1, 1 << 20, 2),
            small=chance.randint(1, 9),
            axis=chance.choice("xyz"),
            other=chance.choice("xyz"),
            tile=chance.choice([2, 8, 32]),
        )
        + "\n"
        for step in steps
    )
    return f"KERNEL(generated{number}) {{\n  PROLOGUE\n{body}  if (V % 13 == 0) return;\n  Out[Global] += V;\n}}\n"


def main() -> None:
    seed, count = map(int, sys.argv[1:3])
    write = hazardous_kernel if "hazards" in sys.argv[3:] else kernel
    if "unstated" in sys.argv[3:]:
        HAZARDS[:] = [hazard for hazard in HAZARDS if "{limit}" not in hazard]
    chance = random.Random(seed)
    print(*(write(number, chance) for number in range(count)), sep="")
    print("#define ALL_KERNELS", ", ".join(f"generated{number}" for number in range(count)))


if __name__ == "__main__":
    main()
