"""Ways in which the printed figures add up to a total."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from services.reading.totals.arithmetic import is_tax_within
from services.reading.totals.figures import UNNAMED, Figure
from services.reading.totals.ledger import COMPUTED, WELL_NAMED, Ledger, Step, Sum
from services.values.amounts import CENT, ZERO

PLAINLY_NET = 0.9
WHOLE_RATES = frozenset(map(Decimal, range(5, 28)))

ADDS_UP = 1.0
ADDS_UP_UNTAXED = 0.9
TAX_INCLUDED = 0.85
RESTATED = 0.7
"""The total equals the subtotal or the lines, with no tax between them."""
TAX_LEFT_OVER = 0.2
"""The same, on a page that names a tax."""

STEP_COST = 0.3
CENT_OFF_COST = 0.2


@dataclass
class Proof:
    strength: float = 0.0
    net: Sum | None = None
    tax: Sum | None = None
    steps: tuple[Step, ...] = ()
    preference: float = 0.0
    """Decides between proofs of equal strength."""


def prove(total: Figure, ledger: Ledger) -> Proof:
    proofs = list(_by_addition(total, ledger))
    if all(proof.strength < ADDS_UP for proof in proofs):
        proofs += [*_by_included_tax(total, ledger), *_by_a_rate_alone(total, ledger)]
    best = max(proofs, key=lambda proof: (proof.strength, proof.preference), default=Proof())
    return _from_the_printed_net(best, total, ledger)


def _by_addition(total: Figure, ledger: Ledger) -> Iterator[Proof]:
    """A net amount, perhaps a tax, and the charges and discounts that bridge what is left."""
    value = total.value
    end = next((each for each in reversed(ledger.figures) if "total" in each.roles and each.value == value), total)
    nets = [net for net in ledger.nets if total not in net.figures]
    taxes = [tax for tax in ledger.taxes if total not in tax.figures]
    restated = any(net.value == value and net.weight > WELL_NAMED for net in nets)
    for net, tax in product(nets, [*taxes, None]):
        if not net.value or (restated and not net.figures and not tax):
            continue
        gap = value - net.value - (tax.value if tax else ZERO)
        exact = gap in ledger.bridges
        if not exact and not (tax and tax.value and abs(gap) <= CENT):
            continue
        steps = ledger.bridges.get(gap, ())
        used = [*net.figures, *(tax.figures if tax else ()), *(step.figure for step in steps), total]
        if len(set(used)) == len(used) and all(step.named or _stands_between(step, net, end) for step in steps):
            strength = ADDS_UP if tax and tax.value else _strength_without_tax(net, steps, ledger)
            preference = net.weight + (tax.weight if tax else 0) - STEP_COST * len(steps) - CENT_OFF_COST * (not exact)
            yield Proof(strength, net, tax, steps, preference)


def _stands_between(step: Step, net: Sum, total: Figure) -> bool:
    return bool(net.figures) and net.figures[-1].line.place < step.figure.line.place < total.line.place


def _strength_without_tax(net: Sum, steps: tuple[Step, ...], ledger: Ledger) -> float:
    """Among vaguely named amounts, some add up by their nature: they are the items."""
    if ledger.taxed:
        return TAX_LEFT_OVER
    named = net.weight > WELL_NAMED or all(step.named for step in steps)
    return ADDS_UP_UNTAXED if steps and named and net.figures else RESTATED


def _by_included_tax(total: Figure, ledger: Ledger) -> Iterator[Proof]:
    nets = [net for net in ledger.nets if total not in net.figures]
    for tax in ledger.taxes:
        if not 0 < tax.value < total.value or total in tax.figures or tax.weight <= UNNAMED or not tax.figures:
            continue
        said_so = all(each.label.concepts & {"including", "contained"} for each in tax.figures)
        if is_tax_within(total.value, tax.value, ledger.rates or (WHOLE_RATES if said_so else ())):
            yield Proof(TAX_INCLUDED, None, tax, (), tax.weight)
        elif said_so and any(total.value - net.value in ledger.bridges for net in nets):
            yield Proof(RESTATED, None, tax, (), tax.weight + len(tax.figures))


def _by_a_rate_alone(total: Figure, ledger: Ledger) -> Iterator[Proof]:
    """`Subtotal 100.00`, `Tax 7%`, `Total 107.00`."""
    if any(tax.figures and tax.weight > UNNAMED for tax in ledger.taxes):
        return
    for net, rate in product(ledger.nets, ledger.tax_rates):
        tax = total.value - net.value
        if tax > CENT and abs(net.value * rate / 100 - tax) <= CENT:
            yield Proof(ADDS_UP, net, Sum(tax, (), COMPUTED), (), net.weight)


def _from_the_printed_net(proof: Proof, total: Figure, ledger: Ledger) -> Proof:
    """Where the page names the net amount after charges and discounts, that is the subtotal."""
    if proof.net and proof.steps and all(_leads_to_the_net(step, proof.net) for step in proof.steps):
        value = proof.net.value + sum(step.value for step in proof.steps)
        for net in ledger.subtotals:
            if net.value == value and net.printed is not total:
                return replace(proof, net=net, steps=())
    return proof


def _leads_to_the_net(step: Step, net: Sum) -> bool:
    """An unnamed amount after a figure that is plainly called net may be the tax."""
    return step.role in ("charge", "discount") and (step.named or net.weight <= PLAINLY_NET)
