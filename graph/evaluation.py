"""Runs documents with known answers through the real graph, in an installation that is thrown away afterwards."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from graph.batch import process_files
from graph.engine import Engine, open_engine
from services.access.callers import DEFAULT_WORKSPACE, Caller
from services.access.workspaces import set_policy
from services.evaluation.cases import Case
from services.evaluation.configurations import Configuration
from services.evaluation.figures import Figures, figures_of
from services.evaluation.scoring import score
from services.runs.steps import Step

CALLER = Caller(DEFAULT_WORKSPACE, "admin", "evaluation")


async def evaluate(cases: list[Case], configuration: Configuration, on_each: Callable[[], object]) -> Figures:
    with TemporaryDirectory(prefix="docagent-eval-") as scratch:
        async with open_engine(configuration.settings.model_copy(update={"data_dir": Path(scratch)})) as engine:
            await set_policy(engine.backend.db, CALLER, configuration.policy)
            started, records = time.monotonic(), []
            async for family in process_files(engine, CALLER, [case.path for case in cases]):
                records.append(family[1] if len(family[0].children) == 1 else family[0])
                on_each()
            seconds, steps = time.monotonic() - started, await _all_steps(engine)
    outcomes = [score(case, record, configuration.policy) for case, record in zip(cases, records, strict=True)]
    return figures_of(configuration.name, outcomes, steps, seconds)


async def _all_steps(engine: Engine) -> list[Step]:
    return [Step(**row) for row in await engine.backend.db.all("SELECT * FROM steps")]
