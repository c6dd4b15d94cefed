"""python -m tests.fuzz.run mail|orders SECONDS FOLDER

Needs the `fuzz` extra. FOLDER keeps the inputs worth trying again, and any that failed.
"""

import sys
from pathlib import Path
from pkgutil import iter_modules

import atheris

PARSER = [f"pbem.language.{module.name}" for module in iter_modules(["pbem/language"])]
WATCHED = {
    "mail": {"include": ["pbem", "email"], "exclude": [*PARSER, "email._header_value_parser"]},
    "orders": {"include": ["pbem"]},
}


def main(name, seconds, folder):
    with atheris.instrument_imports(**WATCHED[name]):
        from tests.fuzz.targets import TARGETS
    target, seeds, words = TARGETS[name]
    corpus, dictionary = Path(folder, "corpus"), Path(folder, "words")
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words())
    dictionary.write_text("".join(f'"{word}"\n' for word in escaped))
    options = {
        "max_total_time": seconds,
        "timeout": 10,
        "rss_limit_mb": 512,
        "max_len": 8192,
        "dict": dictionary,
        "artifact_prefix": f"{folder}/",
    }
    atheris.Setup([name, str(corpus), *(f"-{k}={v}" for k, v in options.items())], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
