"""What the forecasts of several methods share. Nothing here can change a count, only what it costs.

Each file stands alone, except that `sweep_widths` builds on `sweep_order`.

    need           the predicted size of a job, and the words of a refusal
    table_size     how many positions a game has, for the methods that keep a table of them
    sweep_order    the order in which `transfer` and `frontier` read the cells of a board
    sweep_widths   how many states those two methods hold after each cell
"""
