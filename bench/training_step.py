"""Times PyTorch's training steps under `pytest --launchcheck`, against plain pytest.

Run it with Python. It starts pytest on this file in each way, and lets the processes take turns.
"""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

PYTEST = [sys.executable, "-m", "pytest"]
WAYS = {
    "plain": PYTEST,
    "plain again": PYTEST,
    "--launchcheck": [*PYTEST, "--launchcheck"],
    "--launchcheck-profile": [*PYTEST, "--launchcheck-profile"],
    "--launchcheck, under launchcheck-run": ["launchcheck-run", *PYTEST, "--launchcheck"],
}
MODELS = ["transformer", "small"]
# Two plain processes differ by more than we measure, so each way has many, a wave at a time.
WAVES = 7
COPIES = 4
ROUNDS = 8
STEPS = 5


def trainer(torch: Any, name: str) -> Callable[[], None]:
    """The GPU bounds the transformer's step. The small model's is bound by the time to launch its kernels."""
    nn = torch.nn
    if name == "transformer":
        model = nn.TransformerEncoder(nn.TransformerEncoderLayer(768, 12, 3072, batch_first=True), 6)
        inputs = torch.randn(16, 256, 768, device="cuda")
    else:
        model = nn.Sequential(*[layer for _ in range(8) for layer in (nn.Linear(64, 64), nn.ReLU())])
        inputs = torch.randn(32, 64, device="cuda")
    optimizer = torch.optim.AdamW(model.cuda().parameters())

    def step() -> None:
        optimizer.zero_grad()
        model(inputs).square().mean().backward()
        optimizer.step()

    return step


def test_steps() -> None:
    """Answers each model's name with the time of its steps."""
    torch = __import__("torch")
    torch.set_float32_matmul_precision("high")
    steps = {name: trainer(torch, name) for name in MODELS}
    # A process that moves between cores is slower by more than we measure.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-2:])
    with open(int(os.environ["ORDERS"])) as orders, open(int(os.environ["TIMES"]), "w") as times:
        for order in orders:
            start = time.perf_counter()
            for _ in range(STEPS):
                steps[order.strip()]()
            torch.cuda.synchronize()
            print((time.perf_counter() - start) / STEPS, file=times, flush=True)


@contextlib.contextmanager
def started(command: list[str]) -> Iterator[Callable[[str], float]]:
    (read_orders, write_orders), (read_times, write_times) = os.pipe(), os.pipe()
    process = subprocess.Popen(
        [*command, "-p", "no:cacheprovider", __file__],
        env=os.environ | {"ORDERS": str(read_orders), "TIMES": str(write_times)},
        pass_fds=[read_orders, write_times],
        stdout=subprocess.DEVNULL,
    )
    os.close(read_orders)
    os.close(write_times)
    with open(write_orders, "w") as orders, open(read_times) as times:

        def measure(model: str) -> float:
            print(model, file=orders, flush=True)
            return float(times.readline() or sys.exit(f"{' '.join(command)} ended early"))

        yield measure
        process.terminate()
    process.wait()


def time_wave() -> Iterator[tuple[str, str, float]]:
    """For each model and process: the model, the way, and the time of a step."""
    with contextlib.ExitStack() as stack:
        processes = [(way, stack.enter_context(started(WAYS[way]))) for _ in range(COPIES) for way in WAYS]
        for model in MODELS:
            rounds = [[measure(model) for _, measure in processes] for _ in range(ROUNDS + 1)]
            for (way, _), (_warm_up, *times) in zip(processes, zip(*rounds, strict=True), strict=True):
                yield model, way, statistics.median(times)


def main() -> None:
    times: dict[str, dict[str, list[float]]] = {model: {way: [] for way in WAYS} for model in MODELS}
    for wave in range(1, WAVES + 1):
        for model, way, seconds in time_wave():
            times[model][way].append(seconds)
        for model in MODELS:
            plain, *others = (statistics.median(each) for each in times[model].values())
            print(f"{model}, with {wave * COPIES} processes for each way: {plain * 1000:.2f} ms a step")
            for way, seconds in zip(list(WAYS)[1:], others, strict=True):
                print(f"  {way}: {seconds / plain:.3f}", flush=True)


if __name__ == "__main__":
    main()
