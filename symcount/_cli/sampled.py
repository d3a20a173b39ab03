"""`symcount export --sample`: the options of a sample, which `export` writes and `picture` draws."""

import secrets
from argparse import Namespace

from symcount import Engine, Game, InvalidArgumentError, PositionArrays, sample_positions

_SEED_BITS = 32


def settle_options(args: Namespace) -> None:
    """Checks the options. Without --seed, it draws one, so that the heading can show it."""
    if args.max_ply is None:
        raise InvalidArgumentError("--sample needs the ply of its positions; add one, such as --max-ply 10")
    if args.seed is None:
        args.seed = secrets.randbits(_SEED_BITS)


def title(args: Namespace) -> str:
    return f"A sample of the positions of random play at ply {args.max_ply}, with seed {args.seed}"


def positions(game: Game, args: Namespace, engine: Engine) -> PositionArrays:
    return sample_positions(game, args.sample, ply=args.max_ply, seed=args.seed, engine=engine)
