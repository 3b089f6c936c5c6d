"""One box for an alarm, a question or a scenario."""

from ontokeel.asking.desk import Desk
from ontokeel.asking.replies import Reply
from ontokeel.asking.scenarios import Scenario
from ontokeel.diagnosis import Diagnosis, can_diagnose, diagnose


def consult(desk: Desk, text: str) -> Reply | Diagnosis | Scenario:
    """What is worded as a question gets an answer or a refusal, and never suspects in its place."""
    question = desk.understood(text)
    if text.rstrip()[-1] in "?？" or any(token.is_asking for token in question.tokens()):
        return desk.ask(text)
    scenario = desk.scenarios.closest(question)
    if scenario.acts:
        return scenario
    if can_diagnose(desk) and ((found := diagnose(desk, text)).suspects or found.cases):
        return found
    return scenario if scenario.facts else desk.ask(text)
