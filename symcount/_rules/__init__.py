"""The rules of a game, and what follows from them before anything is counted.

Read these first:

    rules            `Rules`: the cells, the lines and the variants, as plain data
    play             `Play`: the turns, the legal moves and the end of the game. It alone knows every rule
    start            `Start`: the position from which a question is asked
    allowed          how any other code says which rules it takes

The rest serve those:

    building         checks a user's arguments, and makes `Rules` from them
    grid             the lines, columns and symmetries of a grid
    text             how a board is written
    legality         whether play can reach a board, with the search in `move_order`
    symmetry         permutations and their groups; `automorphisms` finds all, and `symmetry_names` names them
    arrays, keys     the rules and the least images of many boards at once, in NumPy
"""
