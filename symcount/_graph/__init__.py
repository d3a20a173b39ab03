"""The state graph of any game whose rules a user writes: one node for each class of positions.

It is the idea of the method `memo` with the rules left open. A breadth-first search replaces each board by
its least image under the symmetries, and so meets each class once. The questions are then answered on arrays.

That is right if every symmetry g commutes with the rules: the moves from g(s) are the images of the moves
from s, and the outcomes are equal. The search checks this for every class and every g, which is to say on
every position. The group fixes the start, so by induction on the plies, play reaches every image of a board
that it reaches. A class therefore stands for as many positions as its board has images, and they all have one
future.

To read, in this order:

    board.py, model.py   what the user writes against
    rules.py             calls the user's functions, and explains their mistakes
    symmetries.py        the candidates, the images of a board, and what is left when one fails
    expansion.py         one step of the search, in Python
    search.py            the whole search; numbering.py gives the classes their numbers
    runner.py            chooses between Python and machine code, and checks that they agree
    graph.py             the public questions, which tallies.py, sequences.py, values.py and lookup.py answer
    work.py              the time and memory of one question, and how its loops are run
    results.py           what the questions return; arrays.py fills in `GraphArrays`
    compiled/            the same step as expansion.py, in machine code, for large graphs
"""
