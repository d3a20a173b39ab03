"""The contract between the methods and the planner. No file here loads NumPy.

Read in this order:

    requests      the questions that a method can be asked, and a `Request`, which is one with its arguments
    rows          what a counting question returns
    solver        what a question about perfect play returns, and the `Solver` that a method lends out
    description   `Method`: what a method tells the planner of itself, such as its rules and its `Cost`
"""
