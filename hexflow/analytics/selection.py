"""A part of the tables: one person's, one conversation's, or some dates'."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl

from hexflow.analytics.tables import TABLES, TIME, Tables
from hexflow.errors import UsageError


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
    found = people.filter(pl.any_horizontal(pl.col("name", "id", "person") == user))
    if found.is_empty():
        signed = tables("messages").filter(pl.col("user").str.to_lowercase() == user.lower())
        accounts = signed.select("account").unique().collect().to_series()
        is_called = pl.col("name").str.to_lowercase() == user.lower()
        found = people.filter(is_called | pl.col("id").is_in(accounts.implode()))
    if not (persons := found["person"].unique().to_list()):
        raise UsageError(f"Nobody goes by {user!r}. `hexflow analytics ask users` lists who does.")
    return [*persons, *people.filter(pl.col("person").is_in(persons))["id"]]
