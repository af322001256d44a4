"""Translate queries/bigquery for the DuckDB behind the tests' BigQuery stand-in.

The translations are committed, so that the tests need no Python. Run this after changing a query;
with --check it only says whether they are current.
"""

import json
import re
import sys
from pathlib import Path

import sqlglot

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / "src/test/resources/stand-in/translations.json"
COLLECTOR_ONLY = "-- collector: "
VIEW = re.compile(r"(?:`[^`]+`\.)?`[^`]+`\.INFORMATION_SCHEMA\.\w+|`[^`]+\.BILLING_EXPORT`")


def general(sql: str) -> str:
    """The query on one line with its views numbered, as StandInWarehouse looks it up."""
    numbers = iter(range(1, 100))
    code = re.sub(r"(?m)^ *--.*\n", "", sql)
    return " ".join(VIEW.sub(lambda _: f"view_{next(numbers)}", code).split())


def translations() -> str:
    queries = sorted((ROOT / "queries/bigquery").glob("*.sql"))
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


if "--check" not in sys.argv:
    TARGET.write_text(translations())
elif TARGET.read_text() != translations():
    sys.exit(f"{TARGET.name} is out of date; run .ci/translate_queries.py")
