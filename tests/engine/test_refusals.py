import ast
from collections import defaultdict
from pathlib import Path

import engine


def test_a_rule_that_is_secret_in_one_refusal_is_secret_in_all():
    places = defaultdict(lambda: defaultdict(list))
    for path in Path(engine.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name("IllegalOrder"), [ast.Constant(str(rule)), *_], keywords):
                    secret = any(keyword.arg == "secret" for keyword in keywords)
                    places[rule][secret].append(f"{path.name}:{node.lineno}")
    secret_rules = {rule: found for rule, found in places.items() if found[True]}
    assert {"6.15", "6.42", "9.1", "12.51"} <= secret_rules.keys()
    assert {rule: found[False] for rule, found in secret_rules.items() if found[False]} == {}
