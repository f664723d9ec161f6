"""Times reading a CSV beside pandas, and fits beside scikit-learn's default solver.

    models.py BUILD/tests/benchmarks/models [read | fit]

Both sides minimize the same objective, scikit-learn's at C = 1, on the same cores.
"""
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss


def ours(*arguments: object) -> list[float]:
    return [float(x) for x in subprocess.check_output([sys.argv[1], *map(str, arguments)]).split()]


def best_seconds(call: Callable[[], Any]) -> float:
    times = []
    for _ in range(2):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def time_reading(folder: Path, digits: int) -> None:
    path = folder / "table.csv"
    rows = np.random.default_rng(1).normal(size=(20_000, 50))
    block = "".join(",".join(f"{x:.{digits}g}" for x in row) + "\n" for row in rows)
    path.write_text(",".join(f"x{j}" for j in range(50)) + "\n" + block * 50)
    seconds, memory = min(ours("read", path) for _ in range(2))
    theirs = best_seconds(lambda: pd.read_csv(path))
    print(f"| {digits} digits | {seconds:.2f} | {theirs:.2f} | {theirs / seconds:.2f} | {memory:.2f} |")


def time_fit(folder: Path, rows: int, width: int, classes: int, correlation: float) -> None:
    random = np.random.default_rng(2)
    x = random.normal(size=(rows, width))
    for j in range(1, width):
        x[:, j] = correlation * x[:, j - 1] + np.sqrt(1 - correlation**2) * x[:, j]
    scores = x @ random.normal(size=(width, classes)) * 2 / np.sqrt(width)
    y = np.argmax(scores + random.gumbel(size=scores.shape), axis=1)
    np.save(folder / "rows.npy", np.column_stack([x, y]))
    model = LogisticRegression()
    theirs = best_seconds(lambda: model.fit(x, y))
    loss = log_loss(y, model.predict_proba(x)) + np.sum(model.coef_**2) / (2 * rows)
    kind = "logistic" if classes == 2 else "softmax"
    reached, ended = ours(kind, folder / "rows.npy", 1 / rows, f"{loss:.17g}")
    case = f"{kind}, {rows:,} x {width}, correlation {correlation}"
    print(f"| {case} | {reached:.3f} | {theirs:.3f} | {theirs / reached:.2f} | {ended:.3f} |")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        for digits in (6, 17) if "fit" not in sys.argv else ():
            time_reading(Path(name), digits)
        for shape in ((500_000, 50, 2), (50_000, 100, 10)) if "read" not in sys.argv else ():
            for correlation in (0.0, 0.8):
                time_fit(Path(name), *shape, correlation)


if __name__ == "__main__":
    main()
