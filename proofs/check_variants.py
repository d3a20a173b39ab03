"""The variants of the rules: every method gives the figures of other programs, and the recorded results."""

import json
from dataclasses import asdict

from support import reference
from support.harness import Checks, Proof, equal, holds

import symcount
from symcount import Engine, Game, UnsupportedError

proof = Proof(__doc__)

_MOST_CELLS_LISTED = 12  # past that, the methods that list positions take too long


def by_each_method(
    question: str, game: Game, among: tuple[str, ...] = Engine.methods()[1:]
) -> dict[str, dict]:
    answers = {}
    for method in among:
        try:
            answers[method] = asdict(getattr(symcount, question)(game, engine=Engine(method)))
        except UnsupportedError:
            continue
    return answers


@proof.claim("Each method that takes the rules gives the counts and solutions in data/variants.json")
def computed(full: bool) -> Checks:
    for entry in reference.variants():
        game = Game.grid(**entry["game"])
        among = Engine.methods()[1:] if game.cells <= _MOST_CELLS_LISTED else ("transfer", "frontier")
        expected = {f"count_{noun}": figures for noun, figures in entry["figures"].items()}
        for question, figures in (
            expected | ({"solve": entry["solution"]} if "solution" in entry else {})
        ).items():
            answers = by_each_method(question, game, among)
            yield holds(f"two methods or more answer {question} for {game!r}", len(answers) > 1)
            for method, answer in answers.items():
                found = json.loads(json.dumps({name: answer[name] for name in figures}))
                yield equal(f"{method}: {question} of {game!r}", found, figures)


@proof.claim("transfer and frontier both give the recorded games of Order and Chaos, Notakto and wild")
def results(full: bool) -> Checks:
    for command, record in reference.results().items():
        if "pieces" in record["game"]:
            for method in "transfer", "frontier":
                games = symcount.count_games(Game.grid(**record["game"]), engine=Engine(method))
                for part in "x_wins", "o_wins", "draws":
                    yield equal(f"{method}: {command}, {part}", getattr(games, part), record["figures"][part])


@proof.claim("search and layers both find that X wins Squava, and Notakto on 5x5", full_only=True)
def values(full: bool) -> Checks:
    for game in Game.named("squava"), Game.grid((5, 5), pieces="same", misere=True):
        for method in "search", "layers":
            value = symcount.game_value(game, engine=Engine(method, memory_limit=12 << 30))
            yield equal(f"{method}: {game!r}", value, "X")


if __name__ == "__main__":
    proof.main()
