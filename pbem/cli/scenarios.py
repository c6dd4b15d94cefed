"""`scenarios` and `scenarios check`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.scenario import Scenario
from pbem.catalog import check_file
from pbem.cli.common import AsJson, catalog_of, print_json, print_table

app = typer.Typer()


@app.callback(invoke_without_command=True)
def scenarios(ctx: typer.Context, as_json: AsJson = False) -> None:
    if ctx.invoked_subcommand:
        return
    catalog = catalog_of(ctx)
    listed = [catalog.scenario(id_) for id_ in catalog.ids()]
    if as_json:
        print_json([_facts(scenario) for scenario in listed])
    else:
        rows = ([*_facts(s).values(), "Advanced" if s.advanced else "Standard"] for s in listed)
        print_table(("Id", "Title", "Turns", "Rules"), rows)


@app.command()
def check(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    as_json: AsJson = False,
) -> None:
    """Check a scenario, map or forces file."""
    scenario = check_file(file)
    if as_json or (ctx.parent and ctx.parent.params["as_json"]):
        print_json([_facts(scenario)])
    else:
        print(f'{file} is sound: scenario {scenario.id}, "{scenario.title}", loads without fault.')


def _facts(scenario: Scenario) -> dict[str, object]:
    return {"id": scenario.id, "title": scenario.title, "turns": len(scenario.turns)}
