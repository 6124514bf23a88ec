"""A person's own query over the tables."""

import re

import polars as pl

from hexflow.analytics.tables import TABLES, Tables
from hexflow.errors import UsageError

# In SQL, `user` is a function, which Polars lacks. Here it can only mean the column.
_BARE_USER = re.compile(r"""'[^']*'|"[^"]*"|\b(user)\b""")


def run_sql(tables: Tables, query: str) -> pl.DataFrame:
    # Reading a table out of the store takes time, so only those that it names are read.
    named = {
        name: tables(name)
        if re.search(rf"\b{name}\b", query)
        else pl.LazyFrame(schema=table.schema)
        for name, table in TABLES.items()
    }
    try:
        return pl.SQLContext(named).execute(_BARE_USER.sub(_quoted, query), eager=True)
    except (pl.exceptions.PolarsError, UnicodeError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise UsageError(f"The query failed: {cause}. The tables: {', '.join(TABLES)}.") from None


def _quoted(found: re.Match[str]) -> str:
    return '"user"' if found[1] else found[0]
