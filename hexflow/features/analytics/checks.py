"""Great Expectations suites over the tables. They are given ids and numbers, and never words."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from polars import col

from hexflow.errors import HexflowError, UsageError
from hexflow.features.analytics.tables import TABLES, Tables
from hexflow.memory.store import Store

_RANGES: dict[str, dict[str, tuple[int, int | None]]] = {
    "sentiment": {"sentiment": (-1, 1)},
    "facts": {"confidence": (0, 1), "importance": (0, 1)},
    "mood": {"valence": (-1, 1), "arousal": (-1, 1)},
    "relationships": {"score": (0, 100), "exchanges": (0, None)},
    "perception": {"confidence": (0, 1)},
    "latencies": dict.fromkeys(["prompt", "first_token", "done"], (0, None)),
}


@dataclass(frozen=True)
class CheckResult:
    table: str
    check: str
    rows: list[str]
    """The ids of those that fail."""


class _Known(NamedTuple):
    """What only the store can say."""

    erased: pl.Series
    expired: pl.Series
    answered: pl.Series


def require_extra() -> None:
    if not find_spec("great_expectations"):
        raise HexflowError("The checks need more packages. Run `uv sync --extra checks`.")


def run_checks(tables: Tables, store: Store, docs: Path | None = None) -> list[CheckResult]:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    logging.getLogger("great_expectations").setLevel(logging.CRITICAL)
    import great_expectations as gx

    context = _context(gx, docs)
    source, verdicts = context.data_sources.add_pandas("hexflow"), []
    known = _Known(
        *(
            pl.Series(store.column(query), dtype=pl.String).implode()
            for query in (
                "SELECT id FROM erased",
                "SELECT id FROM erased WHERE expired",
                "SELECT message_id FROM answers",
            )
        )
    )
    for name in TABLES:
        truths = dict(_truths(name, tables, known))
        frame = tables(name).select("id", *_RANGES.get(name, ()), **truths).collect()
        expectations = list(_expectations(gx.expectations, name, list(truths)))
        validation = gx.ValidationDefinition(
            name=name,
            data=source.add_dataframe_asset(name).add_batch_definition_whole_dataframe(name),
            suite=context.suites.add(gx.ExpectationSuite(name, expectations=expectations)),
        )
        result = context.validation_definitions.add(validation).run(
            batch_parameters={"dataframe": frame.to_pandas()},
            result_format={"result_format": "COMPLETE", "unexpected_index_column_names": ["id"]},
        )
        verdicts += [_verdict(name, each) for each in result.results]
    if docs:
        context.build_data_docs()
    return verdicts


def _context(gx: Any, docs: Path | None) -> Any:
    from great_expectations.data_context.types import base

    sites = {}
    if docs:
        # Building a site deletes what it does not know, so it gets a folder of its own.
        is_ours = (docs / "expectations/messages.html").is_file()
        if docs.exists() and not is_ours and (docs.is_file() or any(docs.iterdir())):
            raise UsageError(f"{docs} is in use. Name a new folder for the Data Docs.")
        backend = {
            "class_name": "TupleFilesystemStoreBackend",
            "base_directory": str(docs.absolute()),
        }
        sites["hexflow"] = {
            "class_name": "SiteBuilder",
            "store_backend": backend,
            "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
        }
    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
        data_docs_sites=sites,
    )
    return gx.get_context(project_config=config, mode="ephemeral")


def _truths(name: str, tables: Tables, known: _Known) -> Iterator[tuple[str, pl.Expr]]:
    """What must hold of each row, where that takes more than one column to tell."""
    yield "nothing erased is present", ~col("id").is_in(known.erased)
    if name == "messages":
        is_owed = col("addressed") & (col("origin") == "live")
        yield "every owed message is answered", ~is_owed | col("id").is_in(known.answered)
    if name == "facts":
        kept = tables("messages").select("id").collect().to_series()
        sources = pl.concat([kept, known.expired.explode()]).implode()
        found = col("message_ids").list.eval(pl.element().is_in(sources)).list.any()
        yield "every fact has its source", found
        holders = (col("exclusive") & col("current")).sum().over("account", "slot", "who")
        is_rival = col("exclusive") & col("current") & (holders > 1)
        yield "one current value where only one can hold", ~is_rival


def _expectations(expect: Any, name: str, truths: list[str]) -> Iterator[Any]:
    yield expect.ExpectColumnValuesToBeUnique(column="id", description="ids are unique")
    for column, (low, high) in _RANGES.get(name, {}).items():
        words = f"{column} is " + (f"from {low} to {high}" if high else f"at least {low}")
        yield expect.ExpectColumnValuesToBeBetween(
            column=column, min_value=low, max_value=high, description=words
        )
    for truth in truths:
        yield expect.ExpectColumnValuesToBeInSet(column=truth, value_set=[True], description=truth)


def _verdict(table: str, result: Any) -> CheckResult:
    check = result.expectation_config.description
    rows = [str(row["id"]) for row in result.result.get("unexpected_index_list") or ()]
    if not (result.success or rows):
        raise HexflowError(f"The check that {check} could not be run on {table}.")
    return CheckResult(table, check, list(dict.fromkeys(rows)))
