"""A part of the tables: one person's, one conversation's, or some dates'."""

from dataclasses import dataclass
from datetime import UTC, datetime

import polars as pl

from hexflow.analytics.tables import TABLES, Tables
from hexflow.errors import UsageError


@dataclass(frozen=True)
class Selection:
    user: str | None = None
    conversation: str | None = None
    since: datetime | None = None
    until: datetime | None = None

    def of(self, tables: Tables) -> Tables:
        """A table that lacks a column, such as her mood, is not narrowed by it."""
        conditions: list[tuple[str, pl.Expr]] = []
        if self.user is not None:
            conditions.append(("account", pl.col("account").is_in(_accounts(tables, self.user))))
        if self.conversation is not None:
            conditions.append(("conversation", pl.col("conversation") == self.conversation))
        if self.since:
            conditions.append(("time", pl.col("time") >= self.since.astimezone(UTC)))
        if self.until:
            conditions.append(("time", pl.col("time") < self.until.astimezone(UTC)))

        def table(name: str) -> pl.LazyFrame:
            fitting = [test for column, test in conditions if column in TABLES[name].columns]
            return tables(name).filter(*fitting) if fitting and name != "people" else tables(name)

        return table


def _accounts(tables: Tables, user: str) -> list[str]:
    people = tables("people").collect()
    named = pl.any_horizontal(pl.col("name", "id") == user)
    for test in (named, pl.col("name").str.to_lowercase() == user.lower()):
        if persons := people.filter(test)["person"].unique().to_list():
            return [*persons, *people.filter(pl.col("person").is_in(persons))["id"]]
    raise UsageError(f"Nobody goes by {user}. `hexflow analytics summary` lists who does.")
