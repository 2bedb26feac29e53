"""All that `check` finds in a level: in itself, in the other cases of a puzzle, and in its side challenge."""

from collections.abc import Callable

from ..macros.cases import case_count, case_of
from ..play.audit import Findings, audit
from ..play.catalogue import CHALLENGE
from ..play.level import Level, build_level


def audit_in_full(level: Level, judge: Callable[[Level, str], Findings] = lambda level, _: audit(level)) -> Findings:
    """`judge` is given the level and then its challenge, each with what follows the level's id in its files' names."""
    findings = judge(level, "")
    for case in range(1, 1 if findings.problems else case_count(level)):
        findings.problems.extend(f"case {case + 1}: {problem}" for problem in audit(case_of(level, case)).problems)
    if level.file.challenge:
        for own, more in zip(findings, judge(challenge_of(level), CHALLENGE), strict=True):
            own += [f"challenge: {words}" for words in more if words not in own]
    return findings


def challenge_of(level: Level) -> Level:
    return build_level(level.source._replace(file=level.file.challenged()))
