"""Reads a data set of positions, a row for each, as people and programs save one.

    reader       from a file to batches of rows
    array_files  the rows of Parquet and NPZ
    budget       keeps those rows within the memory limit
    layout       from the first rows: the delimiter, the header and the columns that hold the position
    forms        from those columns to boards: a column for each cell, a column of boards, or moves
    planes       the same for one-hot columns
    turns        finds another column that may say who is next

One reading holds for the whole file. It follows from the file's shape, its header and the options, and
where those allow two, the file is refused. Nothing here asks whether a board is legal.
"""
