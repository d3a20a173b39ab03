"""The players that `--x` and `--o` name."""

from argparse import Namespace
from collections.abc import Mapping

from symcount import InvalidArgumentError


def players_from(args: Namespace) -> dict[str, str]:
    """The keywords `x` and `o` of `play_odds`. There are none if both play at random."""
    players = {"x": args.x or "random", "o": args.o or "random"}
    if set(players.values()) == {"random"}:
        return {}
    if set(players.values()) == {"best"}:
        raise InvalidArgumentError("'best' replies to the other player, so only one can be; try 'perfect'")
    is_given = {"--max-ply": args.max_ply is not None, "--verify": args.verify, "--forecast": args.forecast}
    for flag in is_given:
        if is_given[flag]:
            raise InvalidArgumentError(f"{flag} is only for odds when both play at random")
    return players


def needs_a_table(player: str | None) -> bool:
    """The perfect player and those with a depth look their moves up in a solved table."""
    return player not in (None, "random", "best")


def odds_title(players: Mapping[str, str]) -> str:
    return f"Odds of {players['x']} X against {players['o']} O"
