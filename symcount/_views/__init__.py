"""Everything that turns values into text or pictures: messages, tables, JSON, CSV, SVG and charts.

This folder is the lowest layer, and imports nothing else from symcount. So it cannot name the classes of the
results. It takes any object that has their fields, which is why many arguments are typed `Any`. The classes
are in `_results.py` and docs/api.md. A *figure* is a count, a chance or an estimate.

`_cli/` chooses the format: `output.show` for one answer, and `rows` for a stream. So a new format needs a
method of `TextTable`, a writer in `text_files`, and its name in those two places and in `_cli/parser.py`.

For the answer to one question, read these in order:

    tables          numbers as text, and `TextTable`, which is printed as plain lines or as HTML
    captions        the rules and the moves in words
    results         the table of each kind of result
    balance         the tables of odds, of the length of a game, and of moves
    graphs          the same for a user's `Model`
    records         results as JSON and CSV
    frames          results as pandas DataFrames
    derived         results that follow from other results
    formulas        a generating function, as text or LaTeX

For pictures:

    board_layout    where each cell goes, on a page or on a terminal
    svg             one board, or its orbit
    gallery         many boards in one picture
    charts          the report's charts, by matplotlib
    page            the report's HTML, and what a notebook shows

For the streams of rows that `export` and `label` write:

    batches         what a batch of rows is, and how its arrays are put into words
    text_files      writes CSV, JSON and aligned tables, and reads their rows back
    array_files     writes Parquet and NPZ

The whole package uses these:

    wording         how a message spells an argument, in Python, in a command or in a game file
    json_keys       refuses JSON that gives a key twice
    progress        the progress bar
    whole_file      writes a file whole or not at all, and cleans up when the process ends
"""
