"""The figures of one document, arranged as the parts from which a total may be made."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from services.reading.totals.figures import UNNAMED, Figure
from services.reading.totals.roles import Role
from services.values.amounts import CENT, ZERO

MAX_FIGURES = 14
MAX_RUN = 6
MAX_ADJUSTMENTS = 7

COMPUTED = 0.3
"""The weight of a sum that no figure prints."""
WELL_NAMED = 0.6
PLAINLY_NAMED = 0.7

SIGNS: dict[Role, tuple[int, ...]] = {
    "charge": (1,), "tip": (1,), "discount": (-1,), "withheld": (-1,), "rounding": (1, -1),
}  # fmt: skip


class Sum(NamedTuple):
    """One printed figure, several added together, or (with none) what the lines or a rate come to."""

    value: Decimal
    figures: tuple[Figure, ...]
    weight: float

    @property
    def printed(self) -> Figure | None:
        """The figure that gives the whole sum."""
        return self.figures[0] if len(self.figures) == 1 else None


class Step(NamedTuple):
    """A charge or a deduction, with its sign."""

    role: Role
    value: Decimal
    figure: Figure

    @property
    def named(self) -> bool:
        return self.figure.roles[self.role] > UNNAMED


class LineSums(NamedTuple):
    """What the item table adds up to, in each of its possible readings."""

    amounts: list[Decimal]
    taxes: list[Decimal]


@dataclass
class Ledger:
    figures: list[Figure]
    lines: LineSums
    rates: set[Decimal]
    """Every percentage on the page."""
    tax_rates: set[Decimal]
    """Those that are called a tax."""
    nets: list[Sum] = field(init=False)
    taxes: list[Sum] = field(init=False)
    bridges: dict[Decimal, tuple[Step, ...]] = field(init=False)
    """Every sum that some of the charges and discounts make, with the fewest steps that make it."""

    def __post_init__(self) -> None:
        subtotals = [Sum(each.value, (each,), each.roles["subtotal"] * 0.9) for each in self.having("subtotal")]
        self.nets = [*self.runs("net"), *subtotals, *(Sum(abs(value), (), COMPUTED) for value in self.lines.amounts)]
        self.taxes = [*self.runs("tax"), *(Sum(self._as_printed(tax), (), COMPUTED) for tax in self.lines.taxes)]
        self.bridges = self._bridges()

    def having(self, role: Role) -> list[Figure]:
        """In page order; of very many, the best labelled and latest."""
        found = [figure for figure in self.figures if role in figure.roles]
        if len(found) <= MAX_FIGURES:
            return found
        best = set(sorted(found, key=lambda figure: figure.roles[role])[-MAX_FIGURES:])
        return [figure for figure in found if figure in best]

    def runs(self, role: Role) -> Iterator[Sum]:
        """Each figure alone, and added to those that follow it, as the amounts for several tax rates are."""
        figures = self.having(role)
        for start, first in enumerate(figures):
            value, weight = first.value, first.roles[role]
            yield Sum(value, (first,), weight + 0.05 * ("total" in first.label.concepts))
            for end, figure in enumerate(figures[start + 1 : start + MAX_RUN], start + 2):
                value, weight = value + figure.value, min(weight, figure.roles[role])
                yield Sum(value, tuple(figures[start:end]), weight * 0.8)

    @property
    def subtotals(self) -> list[Sum]:
        """The net amounts that the page prints and names."""
        return [net for net in self.nets if net.printed and net.weight > WELL_NAMED]

    @property
    def taxed(self) -> bool:
        return any(tax.value and tax.printed and tax.weight > PLAINLY_NAMED for tax in self.taxes)

    def _as_printed(self, column: Decimal) -> Decimal:
        """The sum under a column may differ by a cent from that of its rounded rows."""
        near = (each.value for each in self.figures if abs(each.value - abs(column)) <= CENT)
        return next(near, abs(column))

    def _bridges(self) -> dict[Decimal, tuple[Step, ...]]:
        bridges: dict[Decimal, tuple[Step, ...]] = {ZERO: ()}
        for role, value, figure in self._adjustments():
            for reached, steps in list(bridges.items()):
                for sign in SIGNS[role]:
                    further = reached + sign * value
                    if further not in bridges or len(steps) + 1 < len(bridges[further]):
                        bridges[further] = (*steps, Step(role, sign * value, figure))
        return bridges

    def _adjustments(self) -> list[Step]:
        """Unsigned, and the best named first. An amount that is printed again counts once."""
        found = {
            (role, figure.value): Step(role, figure.value, figure)
            for figure in self.figures
            for role in SIGNS
            if role in figure.roles and figure.value
        }
        return sorted(found.values(), key=lambda step: step.figure.roles[step.role])[::-1][:MAX_ADJUSTMENTS]
