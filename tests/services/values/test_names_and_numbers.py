import pytest

from services.values.identifiers import iban_is_valid, same_tax_id, tax_id_is_valid
from services.values.names import name_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Müller & Söhne GmbH & Co. KG", "MULLER SOHNE"),
        ("Acme, Inc.", "acme"),
        ("Drewpol Sp. z o.o.", "DREWPOL SP.Z O.O."),
        ("SARL Morvan", "Morvan S.A.R.L."),
        ("Norrsken AB", "norrsken ab"),
        ("(주)한빛상사", "한빛상사 주식회사"),
        ("㈱青葉", "青葉株式会社"),
    ],
)
def test_spellings_of_one_company_share_a_key(one, other):
    assert name_key(one) == name_key(other)


def test_different_companies_keep_different_keys():
    assert len({name_key(name) for name in ("Acme Ltd", "Acme Tools Ltd", "Ltd", "Incline Inc")}) == 4


def test_one_wrong_digit_fails_the_check_digits():
    assert iban_is_valid("DE89 3704 0044 0532 0130 00")
    assert not iban_is_valid("DE89 3704 0044 0532 0130 01")
    assert tax_id_is_valid("DE274188039")
    assert tax_id_is_valid("DE274188030") is False


def test_a_tax_number_of_an_unknown_scheme_is_not_judged():
    assert tax_id_is_valid("214/577/81930") is None


def test_a_tax_number_is_the_same_with_or_without_its_country():
    assert same_tax_id("PL 856-734-62-15", "8567346215")
    assert not same_tax_id("8567346215", "567346215")
