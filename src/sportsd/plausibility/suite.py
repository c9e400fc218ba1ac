"""Runs the checks through Great Expectations, in memory."""

from dataclasses import replace

import great_expectations as gx
import pandas as pd  # type: ignore[import-untyped]
from great_expectations.core import ExpectationSuiteValidationResult
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.expectations.core.expect_column_values_to_be_between import (
    ExpectColumnValuesToBeBetween,
)

from sportsd.core.errors import SportsdError
from sportsd.plausibility.checks import Check


def run_checks(checks: list[Check]) -> tuple[list[Check], ExpectationSuiteValidationResult]:
    """Return the checks with their `failures`, and the validation result behind them."""
    table = pd.DataFrame({check.name: check.values for check in checks}, dtype=float)
    validation = _validate_table(table.reset_index(drop=True), [check for check in checks if check.values])

    failures: dict[str, dict[str, float]] = {}
    for result in validation.results:
        assert result.expectation_config is not None
        name = result.expectation_config.kwargs["column"]
        # Great Expectations stores an exception in the result, where it would read as no failures.
        if "unexpected_index_list" not in result.result:
            raise SportsdError(f"Great Expectations could not run {name}: {result.exception_info}")
        failures[name] = table[name].iloc[result.result["unexpected_index_list"]].sort_index().to_dict()
    return [replace(check, failures=failures.get(check.name, {})) for check in checks], validation


def _validate_table(table: pd.DataFrame, checks: list[Check]) -> ExpectationSuiteValidationResult:
    # With no mode, it would adopt a project or a cloud account that it found in the environment.
    context = gx.get_context(
        mode="ephemeral",
        project_config=DataContextConfig(
            store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            analytics_enabled=False,
            progress_bars=ProgressBarsConfig(globally=False),
        ),
    )
    suite = gx.ExpectationSuite(
        name="plausibility",
        expectations=[
            ExpectColumnValuesToBeBetween(
                column=check.name,
                min_value=check.minimum,
                max_value=check.maximum,
                description=check.description,
            )
            for check in checks
        ],
    )
    asset = context.data_sources.add_pandas("sportsd").add_dataframe_asset("values")
    batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": table})
    return batch.validate(suite, result_format={"result_format": "COMPLETE", "partial_unexpected_count": 0})
