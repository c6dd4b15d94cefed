"""A menu as JSON, with its orders in words. `{hex}`, `{units}` and `{steps}` are to be filled."""

from collections.abc import Mapping
from dataclasses import asdict

from engine.advice.menu.types import (
    SOME_HEX,
    SOME_STEPS,
    Branch,
    Choice,
    Deployment,
    Menu,
    MoveOption,
    Objective,
    Range,
)
from engine.board import Board
from engine.hexes import Hex
from engine.orders import Blow, Build, Gas, Interdict, Jam, Order, Plan, Scatter, Strike, Work
from engine.rules.terrain import POINT
from pbem.language.writer import write_order
from pbem.maps.drawing.geometry import pixel
from pbem.reports.position_lists import spans
from pbem.web.tabletop.grid import SCALE
from pbem.web.tabletop.pools import Pool

Json = dict[str, object]


def menu_json(menu: Menu, board: Board) -> Json:
    return _Writer(board).menu(menu)


class _Writer:
    """Writes a menu as JSON. Each range and set of hexes is given once, and named by number."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._ranges: Pool[Range] = Pool()
        self._areas: Pool[frozenset[Hex]] = Pool()

    def menu(self, menu: Menu) -> Json:
        return {
            "courses": [self._branch(branch) for branch in menu.courses],
            "answers": [[self._text(order) for order in answer] for answer in menu.answers],
            "forms": {form.unit: self._text(form) for form in menu.forms},
            "objectives": {each.hex: _objective(each) for each in menu.objectives},
            "advance": self._text(menu.advance),
            "deployment": menu.deployment and self._deployment(menu.deployment),
            "stacking": menu.stacking,
            "divisions": menu.divisions,
            "entryLot": menu.entry_lot,
            "point": POINT,
            "ranges": [self._range(each) for each in self._ranges.things()],
            "areas": [spans(hexes) for hexes in self._areas.things()],
        }

    def _text(self, order: Order | None) -> str | None:
        return _with_gaps(write_order(order, self._board)) if order else None

    def _branch(self, branch: Branch) -> Json:
        return {
            "opening": self._text(branch.opening),
            "goings": [self._move_option(option) for option in branch.goings],
            "leads": {
                regiment: [{"keeps": lead.keeps, "order": self._text(lead.order)} for lead in leads]
                for regiment, leads in branch.leads.items()
            },
            "apart": branch.apart,
            "oneStart": branch.one_start,
            "choices": [self._choice(choice) for choice in branch.choices],
            "limits": branch.limits,
            "closing": self._text(branch.closing),
        }

    def _move_option(self, option: MoveOption) -> Json:
        return _present(
            unit=option.unit,
            activity=option.activity,
            byAir=option.by_air or None,
            order=self._text(option.order),
            range=self._ranges.number(option.range),
            exit=self._text(option.exit),
            stay=self._text(option.stay),
            attack=option.attack and [self._text(order) for order in option.attack],
            price=option.price,
            takes=_takes(option.takes),
            regiment=option.regiment,
            needs=option.needs,
        )

    def _choice(self, choice: Choice) -> Json:
        text = _with_gaps(write_order(choice.order, self._board))
        row, button = _labels(choice, text)
        return _present(
            order=text,
            row=row,
            button=button,
            unit=choice.unit,
            area=self._areas.number(choice.hexes),
            quiet=isinstance(choice.order, Interdict | Scatter | Gas | Plan) or None,
            bridge=choice.bridge and pixel(SCALE.bridge(choice.bridge)),
            takes=_takes(choice.takes),
            lineTakes=choice.line_takes and _with_gaps(choice.line_takes),
            hqs=choice.hqs,
            price=choice.price,
            lands=choice.lands or None,
            fouls=choice.fouls,
            when=choice.when,
            needsMission=choice.needs_mission or None,
        )

    def _range(self, range_: Range) -> Json:
        """Write a range: a flight as just its hexes, and other ways as a tree of their steps."""
        joins = sorted(range_.joins)
        if not any(way.cost for way in range_.ways):
            hexes = frozenset(way.path[-1] for way in range_.ways)
            return {"area": self._areas.number(hexes), "joins": joins}
        return {"tree": _tree(range_), "joins": joins}

    def _deployment(self, deployment: Deployment) -> Json:
        return {
            "supplies": [asdict(supply) for supply in deployment.supplies],
            "layouts": [
                {id_: self._areas.number(hexes) for id_, hexes in layout.items()}
                for layout in deployment.layouts
            ],
            "offered": deployment.offered,
            "dummies": deployment.dummies,
            "place": self._text(deployment.place),
            "placeDummy": self._text(deployment.place_dummy),
            "placeRest": self._text(deployment.place_rest),
        }


def _tree(range_: Range) -> list[int]:
    """Three numbers for each step, depth first: its depth, its hex less the last one's, its cost.

    The cost is negative if the way is under fire or crosses a hazard, and 0 where no way ends.
    """
    costs = {way.path: -way.cost if way.fires else way.cost for way in range_.ways}
    paths = {path[:length] for path in costs for length in range(1, len(path) + 1)}
    return [
        number
        for path in sorted(paths)
        for number in (len(path), path[-1] - (0, *path)[-2], costs.get(path, 0))
    ]


def _objective(objective: Objective) -> Json:
    posts: dict[str, dict[Hex, tuple[float, int]]] = {}
    for post in objective.posts:
        posts.setdefault(post.unit, {})[post.hex] = (post.strength, int(post.advances))
    return {"posts": posts, "chances": objective.chances, "guessed": objective.guessed}


def _labels(choice: Choice, text: str) -> tuple[str, str]:
    """The heading of a choice's row of buttons, and the words on its own button."""
    verb, _, rest = text.partition(" ")
    if choice.when == "in an attack":
        return "Also", text
    match choice.order:
        case Plan(group=group, activity=activity):
            return group.names[0], str(activity)
        case Work(unit=str(unit)) | Jam(hq=str(unit)):
            return unit, text.removesuffix(f" with {unit}")
        case Blow() | Build():
            return f"{verb.capitalize()} a bridge", rest
        case Strike(air=True):
            return "Strike with", "aircraft"
        case Strike() | Interdict() | Scatter():
            return f"{verb.capitalize()} with", str(choice.unit)
    return verb.capitalize(), choice.unit or text


def _with_gaps(text: str) -> str:
    return text.replace(str(SOME_HEX), "{hex}").replace(str(SOME_STEPS), "{steps}")


def _takes(takes: Mapping[str, int]) -> dict[str, int]:
    return {_with_gaps(name): amount for name, amount in takes.items()}


def _present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
