"""Tables that were collected elsewhere, as a plan and data for the report."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis.errors import TableError
from analysis.formatting import listing
from analysis.inputs import EVERYONE, Conduct, Plan, Stage, StudyData
from analysis.outside.files import read_sheet
from analysis.outside.layout import Layout
from analysis.outside.long import long_layout
from analysis.outside.numbers import NumberReader
from analysis.outside.options import MAX_GROUPS, USUAL_GROUPS, Options
from analysis.outside.orders import read_orders, split_order
from analysis.outside.people import identify, is_simulated, read_labels, read_marks, read_skill
from analysis.outside.scores import measures_of, named_measure, read_scores, refuse_repeats
from analysis.outside.sheet import Sheet, key_of, quoted, text_of
from analysis.outside.wide import wide_layout

__all__ = ["Options", "read_table"]


def read_table(path: Path, options: Options) -> tuple[Plan, StudyData]:
    sheet = _without_interrupted_rounds(read_sheet(path, options))
    id_column = sheet.only(sheet.keys.index(key_of(options.participant)))
    named_skills = [sheet.find(name) for name in options.skill] or [sheet.find(None, "skill")]
    group_column = sheet.find(options.skill_group, *["skill_group"] * (not options.groups and not options.skill))
    skill_columns = list(dict.fromkeys(one for one in named_skills if one is not None and one != group_column))
    order_column = sheet.find(options.order, "order")
    included, excluded, simulated = (sheet.find(None, name) for name in ("included", "excluded", "simulated"))
    used = {one for one in (id_column, *skill_columns, group_column, included, excluded, simulated) if one is not None}

    people = identify(sheet, id_column)
    layout = _find_layout(sheet, people, used, order_column, options)
    person_in = {row.number: person for person, row in zip(people, sheet.rows, strict=True)}
    if not options.average:
        refuse_repeats(sheet, person_in, id_column, layout)
    numbers = NumberReader(sheet, {*skill_columns, *(score.column for score in layout.scores)}, options)
    scores, spellings = read_scores(person_in, layout, numbers), _spellings(layout, options)

    left_out = {person for person, marked in read_marks(sheet, people, included).items() if not marked}
    left_out |= {person for person, marked in read_marks(sheet, people, excluded).items() if marked}
    index = pd.Index(sorted(set(people) - left_out), name="participant", dtype="str")
    skills = {sheet.keys[column]: read_skill(sheet, people, column, numbers) for column in skill_columns}
    baseline = pd.DataFrame({name: pd.Series(values, dtype=float) for name, values in skills.items()}, index)
    groups, group_names = _given_groups(sheet, people, group_column, baseline, options)
    order_groups, sequences = read_orders(sheet, people, order_column, layout, options)
    used |= layout.columns | ({order_column} if sequences and order_column is not None else set())

    skill_measures = list(map(named_measure, skills))
    plan = Plan(
        title=options.title or path.stem,
        conditions=list(spellings.values()),
        condition_noun="opponent" if set(spellings.values()) & set(options.known_conditions) else "condition",
        measures=measures_of(sheet, layout, scores, options),
        family=options.family,
        grouped_on=skill_measures,
        skill_group_names=group_names or options.groups or USUAL_GROUPS,
        given_groups=groups,
        checked_measures=skill_measures,
    )
    flow = [Stage("In the table", len(set(people)))]
    flow += [Stage("Included", len(index), {"Marked as left out": len(left_out)})] if left_out else []
    return plan, StudyData(
        baseline=baseline,
        scores=scores.assign(condition=scores["condition"].map(spellings)),
        simulated=is_simulated(sheet, people, simulated) or options.simulated,
        order_groups=order_groups[order_groups.index.isin(index)],
        orders={group: [spellings[key] for key in keys] for group, keys in sequences.items()},
        conduct=Conduct(flow=flow, provenance=_provenance(path, sheet, layout, used, options)),
    )


def _without_interrupted_rounds(sheet: Sheet) -> Sheet:
    """An export's table of rounds has them, and failed ones. They never count."""
    if (column := sheet.find(None, "status")) is None or "attempt" not in sheet.keys:
        return sheet
    return replace(sheet, rows=[row for row in sheet.rows if row.cells[column] not in ("interrupted", "failed")])


def _find_layout(sheet: Sheet, people: list[str], used: set[int], order_column: int | None, options: Options) -> Layout:
    column = sheet.find(options.condition, "condition", "opponent")
    taken = {*used, order_column, column}
    free = [index for index, key in enumerate(sheet.keys) if key and index not in taken]
    if column is not None:
        met = {(person, key_of(row.cells[column])) for person, row in zip(people, sheet.rows, strict=True)}
        if len(met) > len(set(people)):
            return long_layout(sheet, people, column, free, options)
        if options.condition or not any("_" in sheet.keys[index] for index in free):
            raise TableError(
                f"{sheet.name}: nobody has more than one {quoted(sheet.header[column])}. sparlab compares conditions "
                f"within participants, so each needs rows for at least two conditions, under the same ID."
            )
    if options.measure or options.value:
        raise TableError(f"{sheet.name}: a long table needs a column of conditions. Name it with --condition.")
    orders = [] if order_column is None else [text_of(row.cells[order_column]) for row in sheet.rows]
    return wide_layout(sheet, free, split_order(max(orders, key=len, default="")), options)


def _given_groups(
    sheet: Sheet, people: list[str], column: int | None, baseline: pd.DataFrame, options: Options
) -> tuple[dict[str, str], list[str]]:
    """Each included participant's group; and the groups from low to high, if there is a skill to go by."""
    labels = {} if column is None else read_labels(sheet, people, column, options)
    groups = {person: labels[person] for person in baseline.index if person in labels}
    names = sorted(set(groups.values()), reverse=True)
    if len(names) > MAX_GROUPS or key_of(EVERYONE) in map(key_of, names):
        raise TableError(
            f"{sheet.name}: there can be up to {MAX_GROUPS} skill groups, and none called {EVERYONE!r}. Correct "
            f"their column, or have them found by k-means with --groups Low,Middle,High."
        )
    if groups and len(baseline.columns):
        names = list(baseline.iloc[:, 0].groupby(pd.Series(groups)).mean().sort_values(kind="stable").index)
    return groups, names


def _spellings(layout: Layout, options: Options) -> dict[str, str]:
    known = {key_of(name).replace("_", ""): name for name in options.known_conditions}
    spellings = {key: known.get(key.replace("_", ""), name) for key, name in layout.conditions.items()}
    return spellings if len(set(spellings.values())) == len(spellings) else layout.conditions


def _provenance(path: Path, sheet: Sheet, layout: Layout, used: set[int], options: Options) -> dict[str, str]:
    shape = "wide" if layout.condition_column is None else "long"
    facts = {"Source": f"{sheet.name.replace(str(path), path.name, 1)}, read as a {shape} table"}
    if unused := [name for column, name in enumerate(sheet.header) if name and column not in used]:
        facts["Columns not used"] = listing(unused)
    if options.average:
        facts["Repeated scores"] = "averaged for each participant and condition"
    if options.missing:
        facts["Also read as missing"] = listing(options.missing)
    return facts
