"""Changes to an archive, as someone would make them with a zip tool and an editor."""

import json
from zipfile import ZIP_DEFLATED, ZipFile


def members(path):
    with ZipFile(path) as zip_:
        return {name: zip_.read(name) for name in zip_.namelist()}


def rezip(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as zip_:
        for name, data in files.items():
            zip_.writestr(name, data)
    return path


def edited(source, target, ending, change):
    """`change` alters in place the JSON, or the list of lines, of the file with this ending."""
    files = members(source)
    [name] = [name for name in files if name.endswith(ending)]
    if name.endswith(".jsonl"):
        lines = [json.loads(line) for line in files[name].splitlines()]
        change(lines)
        files[name] = "\n".join(map(json.dumps, lines))
    else:
        value = json.loads(files[name])
        change(value)
        files[name] = json.dumps(value)
    return rezip(target, files)
