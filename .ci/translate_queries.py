"""Regenerate what is derived from queries/bigquery. Run this after changing a query.

It copies the columns of jobs.sql to the other queries of single jobs, so that each file runs by
itself, and translates every query for the DuckDB behind the tests' BigQuery stand-in. The results
are committed, so that the tests need no Python. With --check it only says whether they are current.
"""

import json
import re
import sys
from pathlib import Path

import sqlglot

ROOT = Path(__file__).resolve().parent.parent
QUERIES = ROOT / "queries/bigquery"
TARGET = ROOT / "src/test/resources/stand-in/translations.json"
COLLECTOR_ONLY = "-- collector: "
VIEW = re.compile(r"(?:`[^`]+`\.)?`[^`]+`\.INFORMATION_SCHEMA\.\w+|`[^`]+\.BILLING_EXPORT`")
SELECT_LIST = re.compile(r"(?<=^SELECT\n).*?(?=\nFROM )", re.MULTILINE | re.DOTALL)


def columns(name: str) -> list[str]:
    """The lines of a query's select list, without their commas."""
    found = SELECT_LIST.findall((QUERIES / name).read_text())[0]
    return [line.removesuffix(",") for line in found.splitlines()]


def with_columns(name: str, lines: list[str]) -> str:
    return SELECT_LIST.sub(lambda _: ",\n".join(lines), (QUERIES / name).read_text())


def job_queries() -> dict[str, list[str]]:
    """The select list that each query of single jobs should have."""
    jobs = columns("jobs.sql")
    export = columns("export-jobs.sql")
    location = [line for line in export if line.endswith(" AS location")]
    stamp = [line for line in export if " AS exported_" in line]
    return {
        "job-texts.sql": jobs,
        "organization-jobs.sql": [line for line in jobs if line.strip() != "query"],
        "export-jobs.sql": jobs[:1] + location + jobs[1:] + stamp,
    }


def general(sql: str) -> str:
    """The query on one line with its views numbered, as StandInWarehouse looks it up."""
    numbers = iter(range(1, 100))
    code = re.sub(r"(?m)^ *--.*\n", "", sql)
    return " ".join(VIEW.sub(lambda _: f"view_{next(numbers)}", code).split())


def translations() -> str:
    queries = sorted(QUERIES.glob("*.sql"))
    texts = [query.read_text() for query in queries]
    # Each as it runs in the console, and with the lines that only the collector runs.
    sources = [general(form) for text in texts for form in (text, text.replace(COLLECTOR_ONLY, ""))]
    translated = {
        source: sqlglot.transpile(
            # DuckDB's NUMERIC has three decimals unless told, and BigQuery's has nine.
            source.replace("@@project_id", "@project_id").replace(
                "AS NUMERIC", "AS NUMERIC(38, 9)"
            ),
            read="bigquery",
            write="duckdb",
            unsupported_level=sqlglot.ErrorLevel.RAISE,
        )[0]
        for source in sources
    }
    return json.dumps(translated, indent=2) + "\n"


def update(path: Path, text: str) -> None:
    if "--check" not in sys.argv:
        path.write_text(text)
    elif path.read_text() != text:
        sys.exit(f"{path.name} is out of date; run .ci/translate_queries.py")


for name, lines in job_queries().items():
    update(QUERIES / name, with_columns(name, lines))
update(TARGET, translations())
