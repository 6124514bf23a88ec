"""A person's own query over the tables."""

import re

import polars as pl

from hexflow.errors import UsageError
from hexflow.features.analytics.tables import TABLES, Tables

_COMMENT = r"--[^\n]*|/\*.*?\*/"
# In SQL, `user` is a function, which Polars lacks. Here it can only mean the column.
_BARE_USER = re.compile(rf"""'[^']*'|"[^"]*"|{_COMMENT}|\b(user)\b""", re.IGNORECASE | re.DOTALL)
_READS = re.compile(
    rf"(?:[\s(]|{_COMMENT})*+(?:select|with|from|values|table|describe|show|explain)\b",
    re.IGNORECASE | re.DOTALL,
)


def run_sql(tables: Tables, query: str) -> pl.DataFrame:
    # COPY would write her memory over any file, and DELETE would only seem to forget.
    if not _READS.match(query):
        raise UsageError(
            "Give a query that reads, such as SELECT * FROM messages. `hexflow analytics export` "
            "writes files, and `hexflow forget` erases."
        )
    # Reading a table out of the store takes time, so only those that it names are read.
    named = {
        name: tables(name)
        if re.search(rf"\b{name}\b", query, re.IGNORECASE)
        else pl.LazyFrame(schema=table.schema)
        for name, table in TABLES.items()
    }
    try:
        return pl.SQLContext(named).execute(_BARE_USER.sub(_quoted, query), eager=True)
    except (pl.exceptions.PolarsError, UnicodeError, OSError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise UsageError(f"The query failed: {cause}. The tables: {', '.join(TABLES)}.") from None


def _quoted(found: re.Match[str]) -> str:
    return '"user"' if found[1] else found[0]
