"""Times PyTorch's training steps under `pytest --launchcheck`, against plain pytest.

Run it with Python. It starts pytest on this file once for each way, and lets the processes take turns.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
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
ROUNDS = 30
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


def start(command: list[str]) -> Callable[[str], float]:
    (read_orders, write_orders), (read_times, write_times) = os.pipe(), os.pipe()
    subprocess.Popen(
        [*command, "-p", "no:cacheprovider", __file__],
        env=os.environ | {"ORDERS": str(read_orders), "TIMES": str(write_times)},
        pass_fds=[read_orders, write_times],
        stdout=subprocess.DEVNULL,
    )
    os.close(write_times)

    def measure(model: str) -> float:
        os.write(write_orders, f"{model}\n".encode())
        return float(os.read(read_times, 64))

    return measure


def main() -> None:
    # Two plain processes differ too, so each way has several.
    copies = int(sys.argv[1]) if sys.argv[1:] else 4
    processes = [(way, start(command)) for _ in range(copies) for way, command in WAYS.items()]
    for model in MODELS:
        rounds = [[measure(model) for _, measure in processes] for _ in range(ROUNDS)]
        each = [statistics.median(times) for times in zip(*rounds, strict=True)]
        step = {
            way: statistics.median(t for (own, _), t in zip(processes, each, strict=True) if own == way) for way in WAYS
        }
        print(f"{model}: {step['plain'] * 1000:.2f} ms a step")
        for way in list(WAYS)[1:]:
            print(f"  {way}: {step[way] / step['plain']:.3f}", flush=True)


if __name__ == "__main__":
    main()
