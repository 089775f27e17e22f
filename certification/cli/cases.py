"""`cardcert cases`."""

from pathlib import Path
from typing import Annotated

from certification.cli import options
from certification.cli.outputs import check_output, writing
from certification.cli.terminal import print_identity, print_json, say
from certification.core.identity import identity
from certification.core.wording import counted, listed
from certification.report.spreadsheets import write_csv


def cases(
    name: options.SpecName,
    out: Annotated[Path, options.file("The CSV file to write.")],
    overwrite: options.Overwrite = False,
    readings: options.Readings = None,
    pays: options.Pays = None,
    as_json: options.AsJson = False,
) -> None:
    """Write every scenario as forced deals, for a supplier to run and fill in."""
    from certification.audit.history.cases import cases_of
    from certification.ingest.columns import columns_of

    spec = options.spec_from(name, readings, pays)
    check_output("--out", out, overwrite, [Path(name)])
    made = cases_of(spec)
    with writing(out) as file:
        write_csv(file, [made.columns, *made.rows], for_excel=False)
    results = columns_of(spec).results
    blank = [column for column in made.columns if column in results]
    if as_json:
        print_json(
            {
                "spec": identity(spec),
                "file": str(out),
                "rounds": len(made.rows),
                "generated_rounds": made.generated,
                "blank_columns": blank,
                "restaked": made.restaked,
                "left_out": made.left_out,
            }
        )
        return
    print_identity(identity(spec))
    say(
        f"{counted(len(made.rows), 'forced round')}: {len(made.rows) - made.generated} from written"
        f" scenarios, and {made.generated} from generated ones. The supplier fills in"
        f" {listed(blank)}, and `cardcert audit` takes it back."
    )
    if made.restaked:
        say(f"Moved to the nearest bet on offer: {listed(made.restaked, len(made.restaked))}.")
    for reason in dict.fromkeys(each.reason for each in made.left_out):
        names = [each.scenario for each in made.left_out if each.reason == reason]
        say(f"Left out: {listed(names, len(names))}. {reason}")
