"""Scores that are words, such as the labels of a rating scale."""

import math
import re

from sparlab_analysis.advice import option
from sparlab_analysis.errors import TableError
from sparlab_analysis.outside.questions import Answer, Question, Unsettled
from sparlab_analysis.outside.sheet import folded, key_of, quoted, some_of

MAX_LABELS = 20
# As in "5 - Very much" and "Not at all (1)".
OWN_NUMBER = re.compile(r"\D*?(-?\d+)\D*", re.ASCII)


def label_values(labels: list[str]) -> dict[str, float]:
    """By key. Labels count from 1, unless each has its number."""
    if not are_numbered(labels):
        if len(set(map(key_of, labels))) < len(labels):
            raise TableError(
                f"{option('labels')} has a label twice. List each once, or give each its number, like Agree=4."
            )
        return {key_of(label): float(number) for number, label in enumerate(labels, 1)}
    values = {}
    for label, _, number in (one.rpartition("=") for one in labels):
        try:
            values[key_of(label)] = float(number)
        except ValueError:
            values[key_of(label)] = math.nan
        if not math.isfinite(values[key_of(label)]):
            raise TableError(
                f"{option('labels')}: {quoted(label)} needs a number in place of {quoted(number)}, like {label}=3."
            )
    return values


def are_numbered(labels: list[str]) -> bool:
    return all(re.fullmatch(r".+=\s*([-+.\d]+|\?)", label, re.DOTALL) for label in labels)


def ask_for_their_order(place: str, words: list[str]) -> Unsettled:
    """Only the user knows the order of words, so none is offered, unless each has a number in it."""
    problem = f"{place}: the scores are words, whose order the file does not give: {some_of(list(map(quoted, words)))}."
    own = [OWN_NUMBER.fullmatch(folded(word)) for word in words]
    numbers = [match[1] for match in own if match]
    if len(set(numbers)) == len(words):
        labels = [f"{word}={number}" for word, number in zip(words, numbers, strict=True)]
        answer = Answer("each counts as the number in it", {"labels": labels})
    else:
        labels = [f"{word}=?" for word in words]
        answer = Answer("you put its number in place of each ?", {"labels": labels}, has_gaps=True)
    blanks = {"labels": "The labels from lowest to highest, with any that nobody chose"}
    otherwise = (
        f"{option('labels')} can also just list them from lowest to highest. One that is no answer belongs in "
        f"{option('missing')}. If these are not scores, leave them out of {option('measures')}."
    )
    return Unsettled(Question(problem, [answer], blanks, otherwise))
