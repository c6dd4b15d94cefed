"""The one test that every answer passes before it reaches a procedure, whoever gave it."""

from engine import decisions
from engine.decisions import Answer, Decision, Topic
from engine.orders import CuredBy, IllegalOrder
from engine.rules import (
    attacks,
    bridges,
    command_points,
    deployment,
    fire,
    helicopter_display,
    leads,
    missions,
    movement,
    planning,
    positions,
    reaction,
    reconstitution,
    reinforcements,
    reorganising,
    reserves,
    retreat,
    setup,
    stacking,
)
from engine.rules.advanced import (
    acquisition,
    aircraft,
    anti_aircraft,
    disruption,
    engineers,
    gas,
    helicopters,
    jamming,
    mines,
    strikes,
)
from engine.state import State
from engine.work import spend


def check(state: State, decision: Decision, answer: Answer) -> None:
    """Raise IllegalOrder unless the rules allow this answer. It changes nothing."""
    spend(20)
    side, topic = decision.side, decision.topic
    if isinstance(answer, decisions.UnitChoice) and topic not in (Topic.KILL, Topic.LOSE):
        _check_distinct(answer)
    match topic, answer:
        case Topic.PLACE, decisions.Done():
            deployment.check_deployed(state)
        case Topic.LOSE, decisions.Done():
            disruption.check_losses(decision, ())
        case _, decisions.Done() if topic in decisions.COMPULSORY:
            curable = {Topic.DIVERT: CuredBy.TIME, Topic.AIR: CuredBy.AIRCRAFT}.get(topic)
            raise IllegalOrder(
                decisions.COMPULSORY[topic], "This choice has to be made", curable=curable
            )
        case _, decisions.Done():
            pass
        case _, decisions.Reorganisation() as change if topic in decisions.REORGANISING:
            reorganising.check_reorganisation(state, side, change)
        case _, decisions.DummyRemoval() as removal if (
            topic in decisions.REORGANISING or topic is Topic.PLACE
        ):
            reorganising.check_dummy_removal(state, side, removal)
        case _, decisions.Regrouping() as regrouping if (
            topic in decisions.REORGANISING or topic is Topic.PLACE
        ):
            helicopter_display.check_regrouping(state, side, regrouping)
        case _, decisions.Reorganisation() | decisions.DummyRemoval() | decisions.Regrouping():
            raise IllegalOrder("6.2", "Units cannot be reorganised at this very moment")
        case Topic.MARCH | Topic.MISSION | Topic.MOVE, decisions.Forming() as forming:
            reinforcements.check_forming(state, side, forming)
        case Topic.MARCH | Topic.MISSION | Topic.MOVE, decisions.BlockedEntry() as entry:
            reinforcements.check_approach(state, side, entry)
        case Topic.BLOW, decisions.Demolition() as demolition:
            setup.check_demolition(state, demolition)
        case Topic.BUILD, decisions.Construction() as construction:
            setup.check_construction(state, construction)
        case Topic.PLACE, decisions.Placement() as placement:
            deployment.check_placement(state, side, placement)
        case Topic.DIG, decisions.HexChoice() as spot:
            positions.check_dig(state, side, spot)
        case Topic.MARCH, decisions.Travel() as travel:
            setup.check_early_march(state, side, travel)
        case Topic.PLAN, decisions.Plot() as plot:
            planning.check_plot(state, plot)
        case Topic.ACTIVATE, decisions.Activation() as activation:
            missions.check_activation(state, side, activation)
        case Topic.MISSION, decisions.Travel() as travel:
            missions.check_march(state, side, travel)
        case Topic.MISSION, decisions.AttackDeclaration() as opening:
            missions.check_opening(state, side, opening)
        case Topic.MISSION, decisions.Demolition() as demolition:
            bridges.check_charges(state, demolition)
        case Topic.MOVE, decisions.Travel() as travel:
            attacks.check_move(state, side, travel)
        case Topic.HALT, decisions.Travel() as travel:
            movement.check_onward(state, decision, travel)
        case Topic.ENTRENCH, decisions.Entrenchment() as entrenchment:
            positions.check_entrenchment(state, side, entrenchment)
        case Topic.DIVERT, decisions.HexChoice() as spot:
            reinforcements.check_diversion(decision, spot)
        case Topic.LEAD, decisions.UnitChoice() as pick:
            leads.check_lead(decision, pick)
        case Topic.PAY, decisions.Payment() as payment:
            command_points.check_payment(decision, payment)
        case Topic.RAZE, decisions.HexChoice() as spot:
            positions.check_raze(decision, spot)
        case Topic.TOP, decisions.UnitChoice() as pick:
            stacking.check_top(state, decision, pick)
        case Topic.SHOOT, decisions.UnitChoice() as pick:
            fire.check_shoot(state, decision, pick)
        case Topic.REACT, decisions.Travel() as travel:
            reaction.check_reaction(state, side, travel)
        case Topic.SUPPORT, decisions.Aim() as aim:
            attacks.check_support(state, side, aim)
        case Topic.GUNS, decisions.Aim() as aim:
            attacks.check_guns(state, side, aim)
        case Topic.DEFEND, decisions.Aim() as aim:
            attacks.check_defence(state, side, aim)
        case Topic.FIRE, decisions.UnitChoice() as pick:
            attacks.check_firers(state, side, pick)
        case Topic.RETREAT, decisions.HexChoice() as spot:
            retreat.check_retreat(state, decision, spot)
        case Topic.KILL, decisions.UnitChoice() as pick:
            fire.check_kill(decision, pick)
        case Topic.ADVANCE, decisions.UnitChoice() as pick:
            retreat.check_advance(state, side, pick)
        case Topic.REDEPLOY, decisions.Travel() as travel:
            reserves.check_redeployment(state, side, travel)
        case Topic.REDEPLOY, decisions.FreePositionChoice() as choice:
            positions.check_earmark(state, side, choice)
        case Topic.RESTORE, decisions.Placement() as placement:
            reconstitution.check_return(state, side, placement)
        case _:
            _check_advanced(state, decision, answer)


def _check_advanced(state: State, decision: Decision, answer: Answer) -> None:
    side = decision.side
    match decision.topic, answer:
        case Topic.LAY, decisions.MinePlacement() as laying:
            mines.check_at_set_up(state, side, laying)
        case Topic.STRIKE, decisions.Bombardment() as bombardment:
            strikes.check_fire_strike(state, side, bombardment)
        case Topic.MISSION, _ if isinstance(answer, strikes.AnyStrike):
            strikes.check_strike(state, side, answer)
        case Topic.JAM, decisions.Jamming() as attempt:
            jamming.check_jamming(state, side, attempt)
        case Topic.COVER | Topic.HELI, decisions.Launch() as launch:
            helicopters.check_launch(state, decision, launch)
            if decision.topic is Topic.HELI:
                attacks.check_helicopter_joins(state)
        case Topic.AIR, decisions.Launch() as launch:
            aircraft.check_launch(state, decision, launch)
        case Topic.FLAK, decisions.FlakAllocation() as claim:
            anti_aircraft.check_claim(state, decision, claim)
        case Topic.ABORT, decisions.AbortChoice():
            pass
        case Topic.SPOTTER, decisions.UnitChoice() as pick:
            acquisition.check_spotter(decision, pick)
        case Topic.DISRUPT, decisions.HexChoice() as spot:
            disruption.check_disruption(decision, spot)
        case Topic.LOSE, decisions.UnitChoice() as pick:
            disruption.check_losses(decision, pick.units)
        case Topic.ENGINEER, decisions.EngineerAction() as action:
            engineers.check_action(state, side, action)
        case Topic.DECONTAMINATE, decisions.EngineerAction() as action:
            gas.check_cleaning(state, side, action)
        case _:
            raise IllegalOrder(None, "That does not answer the present question")


def _check_distinct(pick: decisions.UnitChoice) -> None:
    if not pick.units or len(set(pick.units)) < len(pick.units):
        raise IllegalOrder(None, "Name at least one unit, and each only once")
