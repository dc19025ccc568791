import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
PLACES = {name: name for name in ("api", "graph", "tools_server", "services")} | {"alembic": "services/db/alembic"}


def test_the_wheel_holds_every_file_of_the_packages_and_the_migrations(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])

    expected = {
        f"{place}/{file.relative_to(ROOT / folder)}"
        for folder, place in PLACES.items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and file.suffix != ".pyc" and not file.name.startswith(".")
    }
    with zipfile.ZipFile(wheel) as built:
        assert {name for name in built.namelist() if ".dist-info/" not in name} == expected
    assert {Path(name).suffix for name in expected} >= {".html", ".css", ".js", ".svg", ".toml"}
