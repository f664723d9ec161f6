"""The objectives of ../*workloads.hpp, for any array module `m`."""
from typing import Any, Callable

import numpy as np

Arrays = list[Any]
# objective(parameters, data), the parameters and the data
Workload = tuple[Callable[[Arrays, Arrays], Any], Arrays, Arrays]


def uniform(stream: int, *shape: int) -> np.ndarray:
    """Row-major values in [-1, 1): the SplitMix64 finaliser of stream * 2^32 + index."""
    z = np.arange(int(np.prod(shape)), dtype=np.uint64) + np.uint64(stream << 32)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return ((z >> np.uint64(11)) * 2.0**-52 - 1.0).reshape(shape)


def indices(stream: int, count: int, bound: int) -> np.ndarray:
    return ((uniform(stream, count) + 1) / 2 * bound).astype(np.int64)


def rosenbrock(m: Any, n: int) -> Workload:
    def f(p: Arrays, _: Arrays) -> Any:
        x = p[0]
        return m.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)

    return f, [uniform(1, n)], []


def logistic(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.mean(m.softplus(-d[1] * (d[0] @ p[0]))) + 1e-3 * m.sum(p[0] ** 2)

    return f, [0.1 * uniform(1, 50)], [uniform(2, n, 50), np.where(uniform(3, n) < 0, -1.0, 1.0)]


def softmax(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        z = d[0] @ p[0] + p[1]
        return m.mean(m.logsumexp(z, 1) - m.sum(z * d[1], 1))

    onehot = np.eye(10)[indices(4, n, 10)]
    return f, [0.1 * uniform(1, 100, 10), 0.1 * uniform(2, 10)], [uniform(3, n, 100), onehot]


def peaks(m: Any, n: int) -> Workload:
    """Robust (Cauchy) fit of five Gaussian peaks to n samples."""

    def f(p: Arrays, d: Arrays) -> Any:
        height, centre, log_width = p
        z = (d[0][:, None] - centre) * m.exp(-log_width)
        return m.sum(m.log1p((m.sum(height * m.exp(-0.5 * z**2), 1) - d[1]) ** 2))

    return f, [uniform(1, 5), uniform(2, 5), uniform(3, 5)], [uniform(4, n), uniform(5, n)]


def pairwise(m: Any, n: int) -> Workload:
    """Softened gravitational energy of n points in three dimensions."""

    def f(p: Arrays, _: Arrays) -> Any:
        x = p[0]
        return m.sum(1 / m.sqrt(m.sum((x[:, None, :] - x[None, :, :]) ** 2, 2) + 0.01))

    return f, [uniform(1, n, 3)], []


def mixture(m: Any, n: int) -> Workload:
    """Negative log-likelihood of 16 diagonal Gaussians in 8 dimensions."""

    def f(p: Arrays, d: Arrays) -> Any:
        logit, mean, log_scale = p
        z = (d[0][:, None, :] - mean) * m.exp(-log_scale)
        each = logit - m.sum(log_scale, 1) - 0.5 * m.sum(z**2, 2)
        return m.logsumexp(logit, 0) - m.mean(m.logsumexp(each, 1))

    return f, [uniform(1, 16), uniform(2, 16, 8), 0.3 * uniform(3, 16, 8)], [uniform(4, n, 8)]


def factorise(m: Any, n: int) -> Workload:
    """Rank-16 factorisation of n ratings by 1000 users of 2000 items."""

    def f(p: Arrays, d: Arrays) -> Any:
        return m.mean((m.sum(p[0][d[0]] * p[1][d[1]], 1) - d[2]) ** 2)

    data = [indices(3, n, 1000), indices(4, n, 2000), uniform(5, n)]
    return f, [uniform(1, 1000, 16), uniform(2, 2000, 16)], data


def recurrence(m: Any, n: int) -> Workload:
    """n steps of a 16-unit tanh recurrence: many small operations in a loop."""

    def f(p: Arrays, d: Arrays) -> Any:
        h = m.fold(lambda h, x: m.tanh(p[0] @ h + p[1] + x), p[1], d[0])
        return m.sum(h**2)

    return f, [0.3 * uniform(1, 16, 16), 0.1 * uniform(2, 16)], [uniform(3, n, 16)]


def mlp(m: Any, n: int) -> Workload:
    """784-256-10 network on a batch of n, in float32: bound by matrix products."""

    def f(p: Arrays, d: Arrays) -> Any:
        z = m.relu(d[0] @ p[0] + p[1]) @ p[2] + p[3]
        return m.mean(m.logsumexp(z, 1) - m.sum(z * d[1], 1))

    shapes = [(784, 256), (256,), (256, 10), (10,)]
    parameters = [(0.05 * uniform(i + 1, *s)).astype(np.float32) for i, s in enumerate(shapes)]
    data = [uniform(5, n, 784), np.eye(10)[indices(6, n, 10)]]
    return f, parameters, [a.astype(np.float32) for a in data]


def gp(m: Any, n: int) -> Workload:
    """Negative log marginal likelihood of a Gaussian process: bound by the Cholesky factor."""

    def f(p: Arrays, d: Arrays) -> Any:
        scale, length, noise = (m.exp(each) for each in p)
        z = (d[0][:, None] - d[0][None, :]) / length
        factor = m.cholesky(scale * m.exp(-0.5 * z**2) + noise * d[2])
        return 0.5 * m.sum(m.solve_lower(factor, d[1]) ** 2) + m.sum(m.log(m.diagonal(factor)))

    parameters = [np.array(0.0), np.array(-1.0), np.array(-2.0)]
    return f, parameters, [uniform(1, n), uniform(2, n), np.eye(n)]


def denoise(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        u = p[0]
        down, across = u[1:, :-1] - u[:-1, :-1], u[:-1, 1:] - u[:-1, :-1]
        return m.sum((u - d[0]) ** 2) + m.sum(m.sqrt(down**2 + across**2 + 0.01))

    return f, [uniform(1, n, n)], [uniform(2, n, n)]


def groups(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        log_rate = d[0] @ p[0] + p[1][d[1]]
        return m.sum(m.exp(log_rate) - d[2] * log_rate) + m.sum(p[1] ** 2)

    data = [uniform(3, n, 7), indices(4, n, 311), indices(5, n, 6).astype(float)]
    return f, [0.2 * uniform(1, 7), 0.5 * uniform(2, 311)], data


def attention(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        queries, keys, values = (d[0] @ weights for weights in p)
        return m.sum((m.softmax(queries @ keys.T, 1) @ values) ** 2)

    return f, [0.2 * uniform(stream, 27, 19) for stream in (1, 2, 3)], [uniform(4, n, 27)]


def survival(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        risk = d[0] @ p[0]
        return m.sum(d[1] * (m.log(m.cumsum(m.exp(risk), 0)) - risk))

    return f, [0.3 * uniform(1, 13)], [uniform(2, n, 13), np.where(uniform(3, n) < 0, 0.0, 1.0)]


def clusters(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.sum(m.amin(m.sum((d[0][:, None] - p[0]) ** 2, 2), 1))

    return f, [uniform(1, 11, 5)], [uniform(2, n, 5)]


def normalized(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        z = d[0] @ p[0]
        centred = z - m.mean(z, 0)
        hidden = m.tanh(centred / m.sqrt(m.mean(centred**2, 0) + 1e-3))
        return m.mean((hidden @ p[1] - d[1]) ** 2)

    return f, [uniform(1, 21, 37), uniform(2, 37)], [uniform(3, n, 21), uniform(4, n)]


def waves(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.sum((m.sum(p[0] * m.sin(p[1] * d[0] + p[2]), 1) - d[1]) ** 2)

    return f, [uniform(stream, 7) for stream in (1, 2, 3)], [10 * uniform(4, n, 1), uniform(5, n)]


def springs(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.sum((m.sqrt(m.sum((p[0][d[0]] - p[0][d[1]]) ** 2, 1) + 0.01) - 1) ** 2)

    return f, [uniform(1, n, 3)], [indices(2, 3 * n, n), indices(3, 3 * n, n)]


def frames(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.sum((p[0] @ p[0].mT - d[0]) ** 2)

    return f, [uniform(1, n, 3, 3)], [np.eye(3)]


def beta(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        a = p[1] * m.sigmoid(d[0] @ p[0])
        b = p[1] - a
        log_beta = m.lgamma(a) + m.lgamma(b) - m.lgamma(p[1])
        return m.sum(log_beta - a * m.log(d[1]) - b * m.log1p(-d[1]))

    return f, [0.4 * uniform(1, 9), np.array(7.0)], [uniform(2, n, 9), 0.5 + 0.49 * uniform(3, n)]


def filter(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        filtered = sum(p[0][k] * d[0][k : k + n] for k in range(9))
        return m.mean((m.tanh(filtered) - d[1]) ** 2)

    return f, [0.3 * uniform(1, 9)], [uniform(2, n + 8), uniform(3, n)]


def markov(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        moves = p[0] - m.logsumexp(p[0], 1)[:, None]
        emitted = -0.5 * (d[0] - p[1]) ** 2
        return m.logsumexp(m.fold(lambda s, e: m.logsumexp(s[:, None] + moves, 0) + e, p[1], emitted), 0)

    return f, [uniform(1, 7, 7), uniform(2, 7)], [uniform(3, n, 1)]


def huber(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        size = abs(d[0] @ p[0] - d[1])
        return m.mean(m.where(size < 0.5, 0.5 * size**2, 0.5 * size - 0.125))

    return f, [0.4 * uniform(1, 17)], [uniform(2, n, 17), uniform(3, n)]


def answers(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.sum(m.softplus(d[2] * m.exp(p[2])[d[1]] * (p[0][d[0]] - p[1][d[1]])))

    data = [indices(4, n, 997), indices(5, n, 53), np.where(uniform(6, n) < 0, -1.0, 1.0)]
    return f, [uniform(1, 997), uniform(2, 53), uniform(3, 53)], data


def transport(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        closeness = -4 * (p[0] - d[0]) ** 2
        columns = 0 * d[0]
        for _ in range(3):
            rows = -m.logsumexp(closeness + columns, 1)
            columns = -m.logsumexp(closeness + rows[:, None], 0)
        return m.mean(columns)

    return f, [uniform(1, n, 1)], [uniform(2, n)]


def embedding(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        squares = m.sum((p[0][:, None] - p[0]) ** 2, 2)
        return m.sum(d[0] * m.log1p(squares)) + m.log(m.sum(1 / (1 + squares)))

    return f, [uniform(1, n, 2)], [(1 + uniform(2, n, n)) / n**2]


def heat(m: Any, n: int) -> Workload:
    def f(p: Arrays, _: Arrays) -> Any:
        u = p[0]
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        return m.sum((around - 4 * u[1:-1, 1:-1] + 0.1 * m.exp(u[1:-1, 1:-1])) ** 2)

    return f, [uniform(1, n, n)], []


def autoencoder(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.mean((m.sigmoid(d[0] @ p[0] + p[1]) @ p[0].T - d[0]) ** 2)

    return f, [0.3 * uniform(1, 45, 13), 0.1 * uniform(2, 13)], [uniform(3, n, 45)]


def portfolio(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        shares = m.softmax(p[0], 0)
        return -m.sum(shares * d[1]) / m.sqrt(m.sum(shares * (d[0] @ shares)))

    return f, [uniform(1, n)], [1.5 + uniform(2, n, n), uniform(3, n)]


def decay(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.sum(abs(p[0] * d[0] ** p[1] * m.exp(-p[2] * d[0]) - d[1]))

    return f, [np.array(0.7), np.array(-1.3), np.array(0.4)], [2 + uniform(1, n), uniform(2, n)]


def ordinal(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        cuts = m.cumsum(m.exp(p[1]), 0) - 4
        z = d[0] @ p[0]
        return -m.mean(m.log(m.sigmoid(cuts[d[2]] - z) - m.sigmoid(cuts[d[1]] - z)))

    return f, [0.3 * uniform(1, 9), uniform(2, 8)], [uniform(3, n, 9), indices(4, n, 7), indices(4, n, 7) + 1]


def radial(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.mean((m.exp(-m.sum((d[0] - p[0]) ** 2, 2)) @ p[1] - d[1]) ** 2)

    return f, [uniform(1, 23, 4), uniform(2, 23)], [uniform(3, n, 1, 4), uniform(4, n)]


def neighbours(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        inverse = 1 / (m.sum((p[0][d[0]] - p[0][d[1]]) ** 2, 1) + 0.5)
        sixth = inverse * inverse * inverse
        return m.sum(sixth * (sixth - 2))

    return f, [uniform(1, 4999, 3)], [indices(2, n, 4999), indices(3, n, 4999)]


def pendulums(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        return m.sum(m.fold(lambda angle, push: angle + 0.002 * (push - p[1] * m.sin(angle)), p[0], d[0]) ** 2)

    return f, [uniform(1, 11), 2 + uniform(2, 11)], [uniform(3, n, 11)]


def topics(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        rate = m.exp(p[0]) @ m.exp(p[1])
        return m.sum(rate - d[0] * m.log(rate))

    return f, [uniform(1, n, 7), uniform(2, 7, 211)], [1 + uniform(3, n, 211)]


def volatility(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        h = p[0]
        shocks = h[1:] - p[1] * h[:-1]
        return m.sum(h + d[0] ** 2 * m.exp(-h)) + m.sum((shocks * m.exp(-p[2])) ** 2)

    return f, [uniform(1, n), np.array(0.9), np.array(-0.5)], [uniform(2, n)]


def contrast(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        logits = (p[0] / m.sqrt(m.sum(p[0] ** 2, 1))[:, None]) @ d[0]
        return m.mean(m.logsumexp(logits, 1) - m.diagonal(logits))

    return f, [uniform(1, n, 19)], [uniform(2, 19, n)]


def layers(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        h = d[0]
        for layer in range(3):
            h = h + m.tanh(h @ p[0][layer])
        return m.mean(h**2)

    return f, [0.2 * uniform(1, 3, 37, 37)], [uniform(2, n, 37)]


def decile(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        curve = p[0][0]
        for power in range(1, 6):
            curve = curve * d[0] + p[0][power]
        error = d[1] - curve
        return m.mean(m.where(error > 0, 0.9 * error, -0.1 * error))

    return f, [uniform(1, 6)], [uniform(2, n), uniform(3, n)]


def student(m: Any, n: int) -> Workload:
    def f(p: Arrays, d: Arrays) -> Any:
        z = (d[0] - p[1]) @ p[0]
        return 9 * m.mean(m.log1p(m.sum(z**2, 1) / 5)) - m.sum(m.log(abs(m.diagonal(p[0]))))

    return f, [uniform(1, 13, 13), uniform(2, 13)], [uniform(3, n, 13)]
