"""A total or subtotal under words that we do not know, or under none, found by what adds up to it."""

from collections.abc import Iterator
from itertools import chain, pairwise, product

from services.reading.page.document import Document
from services.reading.page.spans import Amount
from services.reading.totals.figures import UNNAMED, Figure
from services.reading.totals.ledger import MAX_FIGURES, WELL_NAMED, Ledger
from services.reading.totals.proofs import TAX_INCLUDED, prove
from services.reading.totals.surroundings import is_set_as_a_figure, last_amounts, sums_up_a_column

BY_ITS_SUM_ALONE = 0.4
THE_ONLY_SUM = 0.5
BY_THE_COLUMN = 0.7
_OF_ANOTHER_TIME = frozenset({"early", "previous", "carried"})


def unnamed_total(ledger: Ledger, document: Document) -> Figure | None:
    named = {each.amount: each for each in ledger.figures if max(each.roles.values()) > UNNAMED}
    if not named:
        return _under_the_rows(ledger, document) or _under_a_column(document)
    understood = {amount for amount, each in named.items() if "total" in each.roles or _is_well_known(each)}
    for amount in chain(_under_a_step(named, document), _net_and_tax(ledger, document)):
        if amount not in understood and amount.line.concepts.isdisjoint(_OF_ANOTHER_TIME):
            total = Figure(amount, {"total": BY_ITS_SUM_ALONE})
            proof = prove(total, ledger)
            printed = any(part and part.figures for part in (proof.net, proof.tax))
            if proof.strength > TAX_INCLUDED and printed and (proof.tax or amount not in named):
                return total
    all_vague = all(max(each.roles.values()) <= THE_ONLY_SUM for each in named.values())
    return _under_a_column(document) if all_vague else _restating_the_subtotal(ledger, document)


def _is_well_known(figure: Figure) -> bool:
    """Not just set under some column's heading."""
    alone = figure.amount.text == figure.line.text
    return not figure.label.unknown and not (alone and max(figure.roles.values()) <= WELL_NAMED)


def name_the_subtotal(figures: list[Figure], document: Document) -> None:
    """Whatever its label, an amount that sums up those above it and is followed by the tax is a subtotal."""
    for figure, following in pairwise(figures[-MAX_FIGURES:]):
        unnamed = figure.roles.keys() == {"charge"} and following.roles.get("tax", 0) > WELL_NAMED
        if unnamed and sums_up_a_column(figure.amount, document):
            figure.roles["subtotal"] = BY_THE_COLUMN


def _under_a_step(named: dict[Amount, Figure], document: Document) -> Iterator[Amount]:
    steps = {amount.line for amount, figure in named.items() if "total" not in figure.roles}
    for line, following in pairwise(document.amounts):
        amount = document.amounts[following][-1]
        if line in steps and amount.money and is_set_as_a_figure(amount):
            yield amount


def _net_and_tax(ledger: Ledger, document: Document) -> Iterator[Amount]:
    """Anywhere on the page, such as in large type at the top."""
    pairs = product(ledger.nets, ledger.taxes)
    sums = {net.value + tax.value for net, tax in pairs if tax.value and min(net.weight, tax.weight) > WELL_NAMED}
    for amounts in document.amounts.values() if sums else ():
        yield from (amount for amount in amounts if amount.printed.mark and amount.value in sums)


def _under_a_column(document: Document) -> Figure | None:
    """The last money on the page, alone on its line, and the sum of what stands over it."""
    last = next(last_amounts(reversed(document.amounts), document), None)
    alone = last and last.text == last.line.text and last.printed.mark
    return Figure(last, {"total": BY_THE_COLUMN}) if last and alone and sums_up_a_column(last, document) else None


def _restating_the_subtotal(ledger: Ledger, document: Document) -> Figure | None:
    """With no tax and no total named, the last money on the page stands unlabelled and equals the subtotal."""
    last = next(last_amounts(reversed(document.amounts), document), None)
    if not last or ledger.taxed or last.text != last.line.text or not last.printed.mark:
        return None
    if any(each.amount is not last for each in ledger.having("total")):
        return None
    restated = any(each.value == last.value and each.figures[0].amount is not last for each in ledger.subtotals)
    return Figure(last, {"total": BY_THE_COLUMN}) if restated else None


def _under_the_rows(ledger: Ledger, document: Document) -> Figure | None:
    last = next(last_amounts(reversed(document.amounts), document), None)
    if last and len(last.line.phrases) <= 2 and last.value == max(ledger.lines.amounts, default=None):
        return Figure(last, {"total": THE_ONLY_SUM})
    return None
