"""Judges' mistakes that people have kept. The right answer is whatever the item's labels now say."""

from collections import defaultdict

from sqlalchemy import Connection, func, select

from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.statements import insert_missing
from jurybox_runtime.store.tables.annotation import regressions


def judges_by_item(connection: Connection, project: str, suite: Suite) -> dict[str, dict[str, str]]:
    """By rubric and item, the candidate judges that are to be tested on it, one to a line."""
    candidates = {(rubric.name, judge) for rubric in suite.rubrics for judge in rubric.judges}
    query = select(*regressions.c["rubric", "item", "judge"]).order_by(regressions.c.judge)
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for rubric, item, judge in connection.execute(query.filter_by(project=project, suite=suite.name)):
        if (rubric, judge) in candidates:
            found[rubric][item] = f"{found[rubric].get(item, '')}{judge}\n"
    return found


def add_regression(
    connection: Connection, project: str, suite: str, rubric: str, judge: str, item: str
) -> int:
    """Returns how many the judge has under that rubric."""
    of_judge = {"project": project, "suite": suite, "rubric": rubric, "judge": judge}
    connection.execute(insert_missing(connection, regressions), of_judge | {"item": item})
    return connection.execute(
        select(func.count()).select_from(regressions).filter_by(**of_judge)
    ).scalar_one()
