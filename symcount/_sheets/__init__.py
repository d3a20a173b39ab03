"""Reads a data set of positions, a row for each, as people and programs save one.

Every format is first turned into rows of text. The first rows settle the file's *layout*, which says which
columns hold the position and in what *form*. These are the four forms:

    Cells    x,o,b,b,x,b,b,b,b     a column for each cell
    Boards   XO./.X./...           one column of whole boards
    Moves    0 1 4                 the moves from the start, in one column or in a column each
    Planes   1,0,0,0,1,...         one-hot: a column of 0s and 1s for each cell and mark

One layout holds for the whole file. It follows from the file's shape, its header and the options. Where those
allow two layouts, the file is refused. Nothing here asks whether a board is legal.

Read in this order:

    reader.py       from a file to batches of rows. A new format is added there
    array_files.py  the rows of Parquet and NPZ. Those of the text formats come from `_views/text_files.py`
    budget.py       keeps those rows within the memory limit
    fields.py       small tests on fields, rows and columns, which the files below share
    alphabet.py     what a file's marks stand for
    notation.py     the caller's options, and whether one field is a mark, a board or moves
    header.py       finds a text file's delimiter, titles and header
    layout.py       settles the layout, with the columns that columns.py finds
    forms.py        reads `Cells` and `Boards`; moves.py and planes.py read the other two forms
    turns.py        finds another column that may say who is next
"""
