"""Games and puzzles written as models. Each file is whole, to be read and copied, and has a `model`.

`symcount graph peg-solitaire` runs peg_solitaire.py, and so on.
"""
