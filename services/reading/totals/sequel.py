"""Whether the sum goes on under the total: one or two more amounts, and then what they make of it."""

from collections.abc import Iterator
from itertools import islice, product

from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.reading.page.spans import Amount
from services.reading.totals.figures import UNNAMED
from services.reading.totals.roles import Roles
from services.reading.totals.solver import Solution
from services.reading.totals.surroundings import last_amounts

MAX_STEPS = 2
REACH = 6
"""In lines."""

_OF_SETTLING = concepts("paid payment card tendered change withheld early previous carried balance due tip")
_OF_A_RESULT = concepts("total net due balance discount")


def goes_on(solution: Solution, document: Document) -> bool:
    """Only what settles the bill may follow its total. A discount or a charge shows that it was a subtotal."""
    roles = {each.amount: each.roles for each in solution.ledger.figures}
    proof, due = solution.proof, solution.due
    parts = {part.value for part in (proof.net, proof.tax) if part}
    for steps, result in _running_sums(solution, document):
        rest = [each for each in steps if abs(each.value) not in parts and not _settles(each)]
        rises = abs(result.value) > solution.total.value
        if due and due.value == abs(result.value):
            rest = [each for each in rest if _changes_the_price(roles.get(each, {}), rises, taxed=bool(proof.tax))]
        if any(rises or _is_a_deduction(each, roles.get(each, {}), result) for each in rest):
            return True
    return False


def _running_sums(solution: Solution, document: Document) -> Iterator[tuple[list[Amount], Amount]]:
    """Under the last mention of the total."""
    total = solution.total
    line = next(each.line for each in reversed(solution.ledger.figures) if each.value == total.value)
    below = last_amounts(line.siblings[line.index + 1 : line.index + 1 + REACH], document)
    column = list(islice((each for each in below if each.value), MAX_STEPS + 1))
    for count, result in enumerate(column[1:], start=1):
        steps = column[:count]
        moves = {sum(signed) for signed in product(*((each.value, -each.value) for each in steps))}
        if abs(result.value) - total.value in moves - {0}:
            yield steps, result


def _settles(step: Amount) -> bool:
    """The `Payment terms` in a box beside it say nothing of it."""
    return any(each.concepts & _OF_SETTLING and "terms" not in each.concepts for each in step.line.phrases)


def _changes_the_price(roles: Roles, rises: bool, *, taxed: bool) -> bool:
    """On the way to the amount due. After the tax, what is taken off is a credit, whatever it is called."""
    return roles.get("charge", 0) > UNNAMED if rises else not taxed and "rounding" not in roles


def _is_a_deduction(step: Amount, roles: Roles, result: Amount) -> bool:
    """Two plain amounts that add up to the total are as likely its items."""
    named = max(roles.get("discount", 0), roles.get("rounding", 0)) > 0
    return named or ("tax" not in step.line.concepts and not result.line.concepts.isdisjoint(_OF_A_RESULT))
