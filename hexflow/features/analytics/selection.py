"""A part of the tables: one person's, one conversation's, or some dates'."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl

from hexflow.errors import UsageError
from hexflow.features.analytics.tables import TABLES, TIME, Tables
from hexflow.schemas.names import accounts_called


@dataclass(frozen=True)
class Selection:
    user: str | None = None
    conversation: str | None = None
    since: datetime | None = None
    until: datetime | None = None

    def of(self, tables: Tables) -> Tables:
        """A table that lacks a column, such as her mood, is not narrowed by it."""
        conditions = {"time": self.covers("time")} if self.since or self.until else {}
        if self.user is not None:
            conditions["account"] = pl.col("account").is_in(_accounts(tables, self.user))
        if self.conversation is not None:
            conditions["conversation"] = pl.col("conversation") == self.conversation

        def table(name: str) -> pl.LazyFrame:
            fitting = [test for key, test in conditions.items() if key in TABLES[name].columns]
            return tables(name).filter(*fitting) if fitting and name != "people" else tables(name)

        return table

    def covers(self, column: str) -> pl.Expr:
        """Whether there is a time in the column, and it is within the dates."""
        time = pl.col(column)
        test = time.is_not_null()
        if self.since:
            test &= time >= _instant(self.since)
        if self.until:
            test &= time < _instant(self.until)
        return test


def _instant(time: datetime) -> pl.Expr:
    # Python cannot give the first and last hours of its calendar in UTC.
    return pl.lit(round(time.timestamp() * 1e6), pl.Int64).cast(TIME)


def _accounts(tables: Tables, user: str) -> list[str]:
    """Of whoever has that name or account, or else has ever written under the name."""
    people = tables("people").collect()
    known = [*people.select("id", "name").rows(), *people.select("person", "name").rows()]
    accounts = accounts_called(user, known)
    if not accounts:
        signed = tables("messages").select("account", "user").unique().collect()
        accounts = accounts_called(user, signed.iter_rows())
    found = people.filter(pl.any_horizontal(pl.col("id", "person").is_in(list(accounts))))
    if not (persons := found["person"].unique().to_list()):
        raise UsageError(f"Nobody goes by {user!r}. `hexflow analytics ask users` lists who does.")
    return [*persons, *people.filter(pl.col("person").is_in(persons))["id"]]
