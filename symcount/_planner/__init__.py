"""Chooses the method that answers a request, and runs it within the engine's limits.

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
