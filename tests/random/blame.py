"""Decides whose fault a finding is, and saves the program that shows it."""

import shlex
from dataclasses import dataclass, replace

from checks import OPTIMIZER, Trial, check_on_driver
from oracles import DRIVERS
from reduce import first_failing_pass, narrow, reduce_case


@dataclass(frozen=True)
class Judgement:
    is_ours: bool  # and not a driver's
    report: str


def opinions_on(trial):
    """From each oracle to its verdict, with any reason."""
    findings = {"interpreter": trial.findings}
    if not trial.case.traits.is_kernel:
        findings.update((driver, check_on_driver(driver, [trial])) for driver in DRIVERS)
    return {
        oracle: (found[0].verdict, f" ({found[0].message})") if found else ("equal", "")
        for oracle, found in findings.items()
    }


def save(case, finding, folder):
    """Leaves the source, the modules, and a script that makes the result again."""
    trial = Trial(case, folder, [finding.flags])
    commands = [
        [str(OPTIMIZER.resolve()), *words] for words in case.commands(finding.flags, "output.spv")
    ]
    script = ['cd "$(dirname "$0")" || exit', *map(shlex.join, commands), ""]
    (folder / "repeat.sh").write_text("\n".join(script), encoding="utf-8")
    (folder / case.source_name).write_text(case.source, encoding="utf-8")
    return trial


def judge(case, finding, folder, reduces=False):
    """A difference is spvkit's if the interpreter sees it, or both drivers do. It is a pass's only
    if the module comes out right when no pass runs."""
    case = narrow(case, finding)
    if reduces:
        case, flags = reduce_case(case, finding)
        finding = replace(finding, flags=flags)
    if len(case.programs) == 1:
        finding = replace(finding, program=next(iter(case.programs)))
    trial = save(case, finding, folder)
    lines, is_ours = [f"{case.traits.kind}, {finding}"], True
    if finding.verdict == "different":
        opinions = opinions_on(trial)
        lines += [f"{oracle}: {verdict}{reason}" for oracle, (verdict, reason) in opinions.items()]
        witnesses = {oracle for oracle, (verdict, _) in opinions.items() if verdict == "different"}
        is_ours = "interpreter" in witnesses or witnesses == set(DRIVERS)
    if not is_ours:
        lines.append("no other oracle agrees, so the driver is suspected")
    elif culprit := first_failing_pass(case, finding):
        lines.append(f"right with no pass; it starts to fail with {culprit}")
    else:
        lines.append("it fails with no pass too: in reading, specializing, linking or writing")
    lines.append(f"saved: sh {shlex.quote(str(folder / 'repeat.sh'))}")
    return Judgement(is_ours, "\n    ".join(lines))
