import pytest

from services.errors import Invalid
from services.settings import load_settings


@pytest.fixture
def dotenv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DOCAGENT_DATA_DIR", raising=False)
    return tmp_path / ".env"


def test_a_dotenv_is_read_as_people_write_it(dotenv):
    lines = ["DOCAGENT_LOG_LEVEL=DEBUG", "# 설정", 'export DOCAGENT_DATA_DIR="내 문서"', "DOCAGENT_MODEL=", "OTHER=1"]
    dotenv.write_text("\r\n".join(lines), encoding="utf-8-sig")

    settings = load_settings()

    assert (settings.log_level, settings.home, settings.has_model) == ("debug", dotenv.with_name("내 문서"), False)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"DOCAGENT_CONCURRENCY=many", "DOCAGENT_CONCURRENCY: Input should be a valid integer"),
        (b"DOCAGENT_DATA_DIR=.env", "Set DOCAGENT_DATA_DIR to another"),
        ("DOCAGENT_CONCURRENCY=2".encode("utf-16"), "not in UTF-8"),
    ],
)
def test_a_bad_setting_is_named_as_it_was_typed(dotenv, content, words):
    dotenv.write_bytes(content)

    with pytest.raises(Invalid, match=words):
        load_settings().home.exists()
