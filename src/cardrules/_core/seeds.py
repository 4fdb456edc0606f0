"""Independent random streams from one seed."""

import hashlib
import random
import secrets

from cardrules._core.checks import integer, shown

_SEED_LIMIT = 2**256


def checked_seed(seed: object) -> int:
    number = integer("seed", seed)
    if abs(number) >= _SEED_LIMIT:
        raise ValueError(f"seed must fit in 256 bits; got {shown(number)}")
    return number


def secret_seed() -> int:
    return secrets.randbits(128)


def derive(seed: int, *labels: int | str) -> int:
    """A seed of its own for each use. It is a hash, so it does not give `seed` away."""
    name = "/".join(map(str, (seed, *labels)))
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:16])


def stream(seed: int, *labels: int | str) -> random.Random:
    return random.Random(derive(seed, *labels))
