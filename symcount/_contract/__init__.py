"""What a method can be asked, what it returns, and how it describes itself to the planner."""
