"""The web app of `symcount explore`. docs/explorer.md describes its page, and docs/formats.md its API.

A request passes through these files, in this order:

    server.py       listens, guards, and sends each line of an answer as it is found
    bodies.py       reads the JSON of a request
    explorer.py     finds the game that the request names
    allowance.py    limits what the request may spend
    games.py        answers for a `Game`, with the help of:
      knowledge.py    the values found so far, and the choice of a best move
      names.py        the names of cells and moves, and moves read from text
      pictures.py     where cells, lines and coordinates are drawn
    models.py       answers for a user's `Model`

page/ holds what the browser runs. Begin with page/main.js.
"""
