"""Times Switchback beside JAX and PyTorch on one core, and compares the answers.

    versus.py BUILD/tests/benchmarks/workloads [--others | --further | --unseen | NAME:SIZE ...]

Each time is the best of two rounds. The peers also run with an allocator that keeps freed memory,
which makes JAX up to three times faster on large inputs.
"""
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 34)}
PEER = [sys.executable, str(Path(__file__).with_name("time_peer.py"))]


class Row(NamedTuple):
    seconds: float
    value: float
    norm: float


def best_rows(command: list[str], settings: list[dict[str, str]]) -> dict[str, Row]:
    plain = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    best: dict[str, Row] = {}
    for setting in settings * 2:
        environment = plain | setting | {"OMP_NUM_THREADS": "1"}
        for line in subprocess.check_output(command, env=environment, text=True).splitlines():
            tool, case, seconds, _, value, norm = line.split("\t")
            if tool != "tool":
                row = Row(float(seconds), float(value), float(norm))
                best[case] = min(row, best.get(case, row))
    return best


def agree(case: str, ours: Row, theirs: Row) -> bool:
    tolerance = 1e-3 if case.startswith("mlp") else 1e-8  # mlp is float32
    return all(math.isclose(a, b, rel_tol=tolerance) for a, b in zip(ours[1:], theirs[1:]))


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    ours = best_rows(sys.argv[1:], [{}])
    peers = [best_rows([*PEER, tool, *ours], [{}, KEEP_MEMORY]) for tool in ("jax", "torch")]
    print("| case | Switchback | JAX | PyTorch | faster peer / ours |\n|---|--:|--:|--:|--:|")
    ratios: list[float] = []
    for case, row in ours.items():
        times = [peer[case].seconds for peer in peers]
        cells = " | ".join(f"{seconds * 1e6:,.1f}" for seconds in (row.seconds, *times))
        ratios.append(min(times) / row.seconds)
        print(f"| {case} | {cells} | {ratios[-1]:.2f} |")
    print(f"| geometric mean | | | | {statistics.geometric_mean(ratios):.2f} |")
    wrong = [case for case in ours if not all(agree(case, ours[case], peer[case]) for peer in peers)]
    print(f"Times are in microseconds. Answers that differ: {', '.join(wrong) or 'none'}.")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
