"""Times value and gradient in JAX (jit) or PyTorch: time_peer.py jax|torch NAME:SIZE ...

It prints the same rows as ../workloads.cpp.
"""
import functools
import sys
import time
from types import SimpleNamespace
from typing import Any, Callable

import numpy as np
import workloads

Call = Callable[[], tuple[Any, Any]]
SHARED_NAMES = ("sum", "mean", "exp", "log", "log1p", "sqrt", "tanh", "sin", "amin", "cumsum", "diagonal", "where")


def jax_call(name: str, size: int) -> Call:
    import jax
    import jax.numpy as jnp
    from jax.scipy.linalg import solve_triangular

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    module = SimpleNamespace(
        **{each: getattr(jnp, each) for each in SHARED_NAMES},
        softplus=jax.nn.softplus,
        relu=jax.nn.relu,
        sigmoid=jax.nn.sigmoid,
        softmax=jax.nn.softmax,
        lgamma=jax.lax.lgamma,
        logsumexp=jax.nn.logsumexp,
        cholesky=jnp.linalg.cholesky,
        solve_lower=functools.partial(solve_triangular, lower=True),
        fold=lambda step, h, xs: jax.lax.scan(lambda h, x: (step(h, x), None), h, xs)[0],
    )
    objective, parameters, data = getattr(workloads, name)(module, size)
    parameters = [jnp.asarray(array) for array in parameters]
    data = [jnp.asarray(array) for array in data]
    compiled = jax.jit(jax.value_and_grad(objective))
    return lambda: jax.block_until_ready(compiled(parameters, data))


def torch_call(name: str, size: int) -> Call:
    import torch

    own_names = ("relu", "sigmoid", "softmax", "lgamma", "logsumexp")
    module = SimpleNamespace(
        **{each: getattr(torch, each) for each in (*SHARED_NAMES, *own_names)},
        softplus=torch.nn.functional.softplus,
        cholesky=torch.linalg.cholesky,
        solve_lower=lambda a, b: torch.linalg.solve_triangular(a, b[:, None], upper=False),
        fold=lambda step, h, xs: functools.reduce(step, xs, h),
    )
    objective, parameters, data = getattr(workloads, name)(module, size)
    parameters = [torch.tensor(array, requires_grad=True) for array in parameters]
    data = [torch.tensor(array) for array in data]

    def call() -> tuple[Any, Any]:
        value = objective(parameters, data)
        return value.detach(), torch.autograd.grad(value, parameters)

    return call


def seconds_of(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def time_case(tool: str, case: str) -> None:
    name, size = case.split(":")
    call = {"jax": jax_call, "torch": torch_call}[tool](name, int(size))
    first = seconds_of(call)
    times: list[float] = []
    deadline = time.perf_counter() + 0.5
    while len(times) < 3 or time.perf_counter() < deadline:
        times.append(seconds_of(call))
    value, gradient = call()
    norm = np.sqrt(sum(np.sum(np.asarray(block, dtype=np.float64) ** 2) for block in gradient))
    print(f"{tool}\t{case}\t{min(times):.3e}\t{first:.3e}\t{float(value):.12g}\t{norm:.12g}")


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        time_case(sys.argv[1], argument)
