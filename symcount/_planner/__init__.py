"""Chooses the method that answers a request, and runs it within the engine's limits.

Every method here is exact, so the choice changes only the cost. Each method gives a *forecast* of its time
and memory for a request, and a *plan* is a method with its forecast.

Read in this order:

    engine           `Engine`: the user's limits on method, time and memory
    methods          the list of methods, and those that can answer a request
    plans            those methods with their forecasts, the cheapest first
    planner          `Planner`: tries the plans in turn
    advice           what a refusal tells the user to try

Two files combine methods:

    second_opinion   answers a request twice, for `verify`
    burnside_terms   counts classes with one method for the identity, and another for the other symmetries
"""
