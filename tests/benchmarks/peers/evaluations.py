"""Evaluations beside SciPy's, up to the first that reaches a listed minimum.

Usage: python evaluations.py build/dev/tests/benchmarks/evaluations
"""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from statistics import geometric_mean

import numpy as np
from scipy import optimize


class Server:
    """The benchmark program, which computes residuals and exact Jacobians."""

    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen(
            [program, "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def read(self) -> np.ndarray:
        return np.array(self.process.stdout.readline().split(), dtype=float)

    def linearize(self, index: int, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        print(index, *x.tolist(), file=self.process.stdin, flush=True)
        return self.read(), self.read().reshape(-1, x.size)


class Ended(Exception):
    """The run has reached a minimum, or left the finite numbers."""


@dataclass
class Run:
    """One problem, and the calls that one solver makes of it."""

    server: Server
    index: int
    start: np.ndarray
    minima: np.ndarray
    evaluations: int = 0
    jacobians: int = 0
    has_arrived: bool = False

    def evaluate(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not np.isfinite(x).all():
            raise Ended
        r, jacobian = self.server.linearize(self.index, x)
        self.evaluations += 1
        allowed = np.where(self.minima == 0, 1e-10, 1e-5 * self.minima)
        self.has_arrived = (abs(r @ r - self.minima) <= allowed).any()
        if self.has_arrived:
            raise Ended
        return r, jacobian

    def value_and_gradient(self, x: np.ndarray) -> tuple[float, np.ndarray]:
        r, jacobian = self.evaluate(x)
        return r @ r, 2 * r @ jacobian

    def residuals(self, x: np.ndarray) -> np.ndarray:
        return self.evaluate(x)[0]

    def jacobian(self, x: np.ndarray) -> np.ndarray:
        self.jacobians += 1
        return self.server.linearize(self.index, x)[1]


def lbfgsb(run: Run) -> None:
    options = {"ftol": 0, "gtol": 0, "maxiter": 10**5, "maxfun": 10**5}
    optimize.minimize(run.value_and_gradient, run.start, jac=True, method="L-BFGS-B", options=options)


def least_squares(run: Run) -> None:
    tight = {"ftol": 1e-15, "xtol": 1e-15, "gtol": 1e-15, "max_nfev": 10**5}
    optimize.least_squares(run.residuals, run.start, run.jacobian, **tight)


def cost(solver: Callable[[Run], None], run: Run) -> tuple[int, int]:
    """The evaluations and Jacobians, or zeros if no minimum is reached."""
    with suppress(Ended), np.errstate(all="ignore"):
        solver(run)
    return (run.evaluations, run.jacobians) if run.has_arrived else (0, 0)


def main(program: str) -> None:
    table = subprocess.run([program], capture_output=True, text=True, check=True).stdout
    rows = [line.split("\t") for line in table.splitlines()[1:]]
    server = Server(program)
    problems = [(server, index, server.read(), server.read()) for index in range(len(rows))]
    columns: dict[str, list[tuple[int, int]]] = {"L-BFGS": [], "residuals": [], "Jacobians": []}
    print(f"{'ours / SciPy':26}", *(f"{title:>13}" for title in columns))
    for (name, lbfgs, _, residuals, jacobians, _), problem in zip(rows, problems):
        theirs = cost(lbfgsb, Run(*problem))[0], *cost(least_squares, Run(*problem))
        for column, ours, peer in zip(columns.values(), (lbfgs, residuals, jacobians), theirs):
            column.append((int(ours), peer))
        cells = (f"{pairs[-1][0] or '-':>6} /{pairs[-1][1] or '-':>5}" for pairs in columns.values())
        print(f"{name:26}", *cells)
    for title, pairs in columns.items():
        ratio = geometric_mean(ours / peer for ours, peer in pairs if ours and peer)
        reached = " and ".join(str(count) for count in np.count_nonzero(pairs, axis=0))
        print(f"{title}: reached {reached}; where both did, ours / SciPy's is {ratio:.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
