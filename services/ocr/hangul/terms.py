"""The words that Korean business papers print, which settle a syllable that the readings leave in doubt."""

import unicodedata
from collections.abc import Iterator

from services.ocr.recognition import Glyph

TERMS = """
전자세금계산서 세금계산서 전자계산서 거래명세서 거래명세표 청구서 견적서 발주서 영수증 현금영수증 매출전표 신용카드
공급자 공급받는자 등록번호 사업자 사업자명 사업자번호 사업장 사업장주소 종사업장
상호 상호명 법인명 성명 대표 대표자 주소 업태 종목 전화번호
가맹점 가맹점명 가맹점번호 매장명 점명 점포명 주식회사 승인번호 영수증번호 주문번호 전표번호 거래번호 일련번호 카드번호
계좌번호 작성일자 발행일자 거래일자 거래일시 승인일시 판매일시 결제일시 매출일 납부기한 품목 품명 상품명 규격 수량 단가
금액 공급가액 세액 부가세 부가가치세 과세 면세 물품가액 과세물품 면세물품 봉사료 소계 합계 총액 총합계 합계금액 판매금액
승인금액 결제금액 결제대상금액 청구금액 할인금액 받을금액 받은금액 받은돈 거스름돈 현금 카드 수표 어음 외상미수금
""".split()  # noqa: SIM905
TOTAL = "합계"  # printed alone, in double width or height, and so the most often misread
SETTLED = 0.96  # a syllable this sure is never changed
MENDED = 0.8


def starts_with_a_term(text: str) -> bool:
    return text.replace(" ", "").lstrip("[(*").startswith(tuple(TERMS))


def spell_terms(glyphs: list[Glyph], candidates: list[set[str]]) -> list[Glyph]:
    """The longest term wins, then the closest. `candidates` holds what any reading saw in each glyph's place."""
    glyphs = list(glyphs)
    letters = [index for index, glyph in enumerate(glyphs) if glyph.text != " "]
    if len(letters) == len(TOTAL) and all(_alike(glyphs[i].text, s) for i, s in zip(letters, TOTAL, strict=True)):
        for index, syllable in zip(letters, TOTAL, strict=True):
            glyphs[index] = glyphs[index]._replace(text=syllable)
    spelt: set[int] = set()
    matches = _matches(glyphs, letters, candidates)
    for wanted, wrong in sorted(matches, key=lambda match: (-len(match[0]), len(match[1]))):
        if spelt.isdisjoint(wrong):
            spelt.update(wanted)
            for index in wrong:
                glyphs[index] = glyphs[index]._replace(text=wanted[index], score=MENDED)
    return glyphs


def _matches(
    glyphs: list[Glyph], letters: list[int], candidates: list[set[str]]
) -> Iterator[tuple[dict[int, str], list[int]]]:
    """Where a term may stand: its syllables by place, and the places that now hold another."""
    seen = set().union(*candidates)
    for term in TERMS:
        if sum(syllable not in seen for syllable in term) > len(term) // 3:
            continue
        for start in range(len(letters) - len(term) + 1):
            wanted = dict(zip(letters[start:], term, strict=False))
            wrong = [index for index, syllable in wanted.items() if glyphs[index].text != syllable]
            if len(wrong) > (len(term) + 1) // 2 or any(glyphs[index].score > SETTLED for index in wrong):
                continue
            unseen = [index for index in wrong if wanted[index] not in candidates[index]]
            if len(unseen) <= len(term) // 3 and all(_alike(glyphs[index].text, wanted[index]) for index in unseen):
                yield wanted, wrong


def _alike(one: str, other: str) -> bool:
    """Syllables that differ in one letter at most."""
    first, second = (unicodedata.normalize("NFD", syllable).ljust(3) for syllable in (one, other))
    return sum(a != b for a, b in zip(first, second, strict=False)) <= 1
