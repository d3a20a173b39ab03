"""Walks over the positions of a game that belong to no one method.

A position's *score* says who wins under perfect play, and how soon: see `Start.score`. For the methods that
score every position, in this order:

    scored              reads values and best moves from a table of scores
    proving             writes the strategy of any `Solver` as a proof

A *policy* gives a weight to each legal move on a batch of boards. The players themselves, such as "perfect",
are made into policies in `_questions/move_weights.py`. For two players that follow policies, in this order:

    policy_graph        the positions that their moves reach, ply by ply
    policy_odds         the exact odds of the game, for `play_odds`
    table_odds          the same odds in one compiled pass, for players who go by a dense table
    policy_evaluation   a policy's odds against three opponents, in floats, for `evaluate_policy`
    random_play         the chance of each position at one ply, for `sample_positions`

And alone:

    enumeration         games and fills one by one, with no table
"""
