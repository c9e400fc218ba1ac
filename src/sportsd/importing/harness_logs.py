"""Reads the filters and the log-likelihoods of lm-evaluation-harness's sample logs."""

from sportsd.importing.raw_answer import LogLikelihoods
from sportsd.importing.records import Record, get_field
from sportsd.reading.files import FileFormatError


def select_filter(records: list[Record], filter_name: str | None) -> list[Record]:
    """The harness logs each document once per filter. Raises FileFormatError unless one filter is determined."""
    names = sorted({str(record["filter"]) for record in records if "filter" in record and "filtered_resps" in record})
    if filter_name is None:
        if len(names) > 1:
            raise FileFormatError(f"has several filters: {', '.join(names)}. Select one with --filter.")
        return records
    if filter_name not in names:
        raise FileFormatError(f"has no filter {filter_name!r}. It has: {', '.join(names) or 'none'}.")
    return [record for record in records if str(record.get("filter")) == filter_name]


def read_log_likelihoods(record: Record) -> LogLikelihoods | None:
    """Return None unless `record` is from a multiple_choice task, which logs one request per continuation."""
    responses, requests = record.get("filtered_resps"), record.get("arguments")
    if isinstance(requests, dict):
        requests = [[get_field(request, "arg_0"), get_field(request, "arg_1")] for request in requests.values()]
    if not (isinstance(responses, list) and isinstance(requests, list)):
        return None
    ratings = LogLikelihoods()
    for request, response in zip(requests, responses, strict=False):
        match request, response:
            case [prompt, str(continuation)], [rating, "True" | "False" | bool()]:
                # The metric acc_mutual_info adds the same continuations without the prompt.
                if prompt == requests[0][0]:
                    try:
                        ratings[continuation] = float(rating)
                    except TypeError, ValueError:
                        return None
            case _:
                return None
    return ratings
