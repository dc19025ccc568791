"""The command line. Commands import what they need when they run, which keeps `--help` quick."""

import typer

from api.cli import (
    chat,
    config,
    doctypes,
    evaluation,
    export,
    keys,
    learned,
    process,
    review,
    runs,
    serve,
    sign_in,
    split,
    tools,
    upkeep,
    watch,
)

app = typer.Typer(
    help="Business documents in, checked data out.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(process.process)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(sign_in.sign_in)
app.command()(watch.watch)
app.command()(export.export)
app.command("eval")(evaluation.evaluate)
review.app.command()(split.split)
app.command()(tools.mcp)
app.command()(tools.tools)
app.command()(tools.call)
app.command()(chat.chat)
for each in (upkeep.doctor, upkeep.backup, upkeep.restore, upkeep.prune, upkeep.delete, upkeep.deletions):
    app.command()(each)
app.add_typer(review.app, name="review")
app.add_typer(runs.app, name="runs")
app.add_typer(keys.app, name="keys")
app.add_typer(config.app, name="config")
app.add_typer(doctypes.app, name="types")
app.add_typer(learned.app, name="learned")


def main() -> None:
    app(prog_name="docagent")
