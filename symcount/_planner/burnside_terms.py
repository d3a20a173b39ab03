"""Classes of positions from two methods: one for all the boards, and one for those that a symmetry fixes."""

from dataclasses import replace
from typing import Any

from symcount._arithmetic.burnside import mean_rows
from symcount._contract.description import WITH_CLASSES, Cost, Method
from symcount._contract.requests import POSITIONS, Request, Runner
from symcount._contract.rows import Row
from symcount._runtime.job import Job
from symcount._runtime.resources import Resources


def with_classes(method: Method, helper: Method) -> Method:
    """The same method, but able to count classes of positions by Burnside's lemma.

    The lemma has a term for each kind of symmetry: the number of boards that it fixes. `method` gives the
    identity's term, which is all the boards, and `helper` gives the rest. Each term is a job of its own, so
    the first shares its saved work with the plain count.
    """

    def terms(request: Request[Any]) -> list[tuple[Method, Request[Any]]]:
        plain = request._replace(up_to=None)
        _identity, *others = request.start.symmetry_classes
        fixed = (plain._replace(start=replace(request.start, fixed_by=symmetry)) for symmetry in others)
        return [(method, plain), *((helper, part) for part in fixed)]

    def forecast(request: Request[Any], resources: Resources) -> Cost:
        if not request.up_to:
            return method.forecast(request, resources)
        costs = [each.forecast(part, resources) for each, part in terms(request)]
        return costs[0]._replace(
            seconds=sum(cost.seconds for cost in costs),
            memory=max(cost.memory for cost in costs),
            refusal=next((cost.refusal for cost in costs if cost.refusal), None),
        )

    def positions(request: Request[list[Row]], job: Job) -> list[Row]:
        if not request.up_to:
            return method.run(request, job)
        engine = replace(job.engine, progress=job.report)
        fixed = []
        for each, part in terms(request):
            with Job(engine, job.deadline, part.start, method=each.name, **part.details) as own:
                fixed.append(each.run(part, own))
        return [Row(*row) for row in mean_rows(list(request.start.symmetry_classes.values()), fixed)]

    def load() -> list[Runner]:
        return [*method.load(), POSITIONS.answered_by(positions)]

    return method._replace(answers={**method.answers, POSITIONS: WITH_CLASSES}, forecast=forecast, load=load)
