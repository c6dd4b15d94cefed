"""`verify`: checking the dice and the moves in an archive."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from engine.game import RULES_VERSION
from engine.phrases import SIDE
from pbem.archive import verify as checks
from pbem.archive.fingerprints import fingerprint as shown
from pbem.archive.reader import read_archive
from pbem.archive.verify import Findings
from pbem.cli.common import AsJson, Trust, print_json
from pbem.failure import Failure

_TEXT = "Only --fingerprint, with the code of your last report, proves the text of your orders."


def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    seed_hash: Annotated[
        str | None, typer.Option(metavar="HASH", help="The hash that the game's first mail gave.")
    ] = None,
    fingerprint: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="The fingerprint of a report. It may be given often."),
    ] = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    wanted = [shown(_digits("--fingerprint", code, 16)) for code in fingerprint or ()]
    seed_hash = None if seed_hash is None else _digits("--seed-hash", seed_hash, 64)
    games = read_archive(file, trusted=trust).games
    findings = [checks.verify(game) for game in games]
    known = checks.fingerprints_in(games) if wanted else {}
    matches = {code: known[code] for code in wanted if code in known}
    faults = [f"{each.game} differs: {each.difference}" for each in findings if each.difference]
    if seed_hash and all(seed_hash not in (f.seed_hash, *f.later_hashes) for f in findings):
        faults.append(f"the archive holds no game whose seed has the hash {seed_hash}")
    if strange := [code for code in wanted if code not in known]:
        faults.append(f"the archive's history never had the fingerprint {', '.join(strange)}")
    if as_json:
        print_json(
            {
                "ok": not faults,
                "games": [asdict(each) for each in findings],
                "fingerprints": {c: asdict(known[c]) if c in known else None for c in wanted},
            }
        )
    else:
        for each in findings:
            if not each.difference:
                print(*_told(each), sep="\n  ")
        for code, match in matches.items():
            side = SIDE[match.side]
            print(f"{code} is {side}'s fingerprint at step {match.step} of {match.game}.")
    if faults:
        raise Failure("; ".join(faults))


def _digits(option: str, text: str, count: int) -> str:
    digits = re.sub(r"[-\s]", "", text.lower())
    if not re.fullmatch(f"[0-9a-f]{{{count}}}", digits):
        raise Failure(f"{option}: {text!r} is not {count} of 0-9 and a-f: copy it from the mail")
    return digits


def _told(found: Findings) -> list[str]:
    hash_ = f"Its first mail must have given the hash {found.seed_hash}."
    for later in found.later_hashes:
        hash_ += f" After a restore it had a new seed, with the hash {later}."
    if found.only:
        return [
            f"{found.game} is only {SIDE[found.only]}'s history, and has no seed.",
            "Its dice and orders cannot be checked, but --fingerprint compares it with a report.",
            hash_,
        ]
    dice = f"The seed fits its hash, and gives all {found.rolls_checked} rolls."
    replayed = f"All {found.steps} steps replay as recorded."
    if found.declared:
        replayed += (
            f" The result ({found.declared!a}) does not follow from play, so is not checked."
        )
    if not found.other_rules:
        return [f"{found.game} is sound.", dice, replayed, hash_, _TEXT]
    if found.parted:
        replayed = f"Today's rules lead elsewhere, so the rest was not replayed: {found.parted}"
    versions = " and ".join(map(str, found.other_rules))
    changed = f"It was played under version {versions} of the rules, and these are {RULES_VERSION}."
    return [f"The dice of {found.game} are sound.", dice, changed, replayed, hash_]
