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


def test_one_wrong_digit_fails_an_ibans_check_digits():
    assert iban_is_valid("DE89 3704 0044 0532 0130 00")
    assert not iban_is_valid("DE89 3704 0044 0532 0130 01")


@pytest.mark.parametrize(
    "number",
    ["DE274188039", "GB980780684", "CHE394922718MWST", "214-87-40937", "305-81-62744", "51 824 753 556",
     "29.954.843/0001-09", "27AAMCX4772T1Z1", "T7010075690971"],
)  # fmt: skip
def test_a_tax_number_with_one_digit_changed_fails(number):
    places = [at for at, character in enumerate(number) if character.isdigit()]
    misread = [f"{number[:at]}{(int(number[at]) + 1) % 9}{number[at + 1 :]}" for at in places]
    assert (tax_id_is_valid(number), [each for each in misread if tax_id_is_valid(each) is not False]) == (True, [])


def test_a_tax_number_of_an_unknown_scheme_is_not_judged():
    assert tax_id_is_valid("214/577/81930") is None


def test_a_tax_number_is_the_same_with_or_without_its_country():
    assert same_tax_id("PL 856-734-62-15", "8567346215")
    assert not same_tax_id("8567346215", "567346215")
    assert same_tax_id("CHE-394.922.718 MWST", "CHE394922718")
