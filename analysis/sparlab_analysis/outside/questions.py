"""What a table leaves open, and the options that each answer stands for."""

from dataclasses import dataclass, field, replace
from typing import Any

from sparlab_analysis.errors import TableError
from sparlab_analysis.outside.options import Options

MAX_QUESTIONS_SHOWN = 8


@dataclass(frozen=True)
class Answer:
    meaning: str  # a clause that can follow "If"
    says: dict[str, Any]  # by field of the options; a list is added to what is there
    has_gaps: bool = False  # that the user must fill in

    def added_to(self, options: Options) -> Options:
        changes: dict[str, Any] = {
            name: list(dict.fromkeys([*getattr(options, name), *value])) if isinstance(value, list) else value
            for name, value in self.says.items()
        }
        return replace(options, **changes)


@dataclass(frozen=True)
class Question:
    problem: str  # the place and the cause
    answers: list[Answer]  # the likeliest first
    # For an answer in the user's own words: what to ask for, by field of the options.
    blanks: dict[str, str] = field(default_factory=dict)
    otherwise: str = ""  # the cure if no answer fits


class Unsettled(TableError):
    """Questions of one kind, and so with answers of the same meanings."""

    def __init__(self, *questions: Question) -> None:
        self.questions = questions
        problems = [one.problem for one in questions[:MAX_QUESTIONS_SHOWN]]
        if more := len(questions) - len(problems):
            problems.append(f"There are {more:,} more like these.")
        super().__init__("\n".join(problems))

    @property
    def joint_answers(self) -> list[Answer]:
        """Each answers all of the questions in the same way."""
        joint = []
        for first, *others in zip(*(one.answers for one in self.questions), strict=True):
            says = dict(first.says)
            for name, value in first.says.items():
                if isinstance(value, list):
                    says[name] = value + [part for one in others for part in one.says[name]]
            joint.append(replace(first, meaning=first.meaning + (", in each case" if others else ""), says=says))
        return joint
