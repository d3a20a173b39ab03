"""The public functions, a file for each topic.

Each function checks its arguments and builds a `Request`: a question, a start position, and a *depth*, which
is a number of moves from that start. The planner has a method answer it, usually with a *row* of counts by
outcome for each depth. The function then turns those rows into a result.

Start with `tic_tac_toe`, then `games`, which is the shortest example, and then the two files that all the
others use:

    query                 a `Query`: a request, with the way to make a result from its answer
    arguments             the checks on arguments that several questions share

Counting:

    games, positions      move sequences, and the boards that they reach
    fills, formulas       boards that a coin has filled, and their generating functions
    burnside, colorings   Burnside's lemma term by term, and Pólya counting
    listings              games and fills one by one, and their pictures
    estimates, samples    sampled figures and sampled positions, for games past exact reach

Playing:

    perfect               values and best moves
    moves, reviews        what follows each legal move, and where a played game went wrong
    proofs                a value with the strategy that shows it
    players               the odds between two players, whose choices `move_weights` reads
    tables                `OutcomeTable` and `SolvedTable`; `books` makes one that stops at a ply
    engine_table          looks in the engine's table before any method is asked
    labels/               the values of a whole data set of boards
    position_tasks        solves many positions as tasks, for `books` and `labels`

About the others:

    forecast_and_verify   what a question will cost, and whether a second method agrees

To add a question:

1. Write its function and its query as `games` does. If the answer can be read from rows that the methods
   already give, reuse their `Question` with a `present` of your own, as `fill_odds` does. Otherwise add a
   `Question` to `_contract/requests.py`, and teach it to a method.
2. Export the function from the package. Its docstring must stand alone, since `help()` shows nothing else.
   `tests/test_docstrings.py` runs the examples.
3. List the function and its query in `forecast_and_verify`, so that `forecast` and `verify` take it.
"""
