"""Admits and accounts for each attempt at a request, including those that Inspect retries."""

from sportsd.inference.budget import Account, Budget
from sportsd.inference.cost import Charge
from sportsd.inference.session import InferenceSession
from sportsd.prompts.requests import ModelRequest

# A wrong key or a dead server fails every request.
MAX_FAILURE_COUNT = 25


class RequestSkippedError(Exception):
    """The request was not sent, because of --max-cost or MAX_FAILURE_COUNT."""


class RequestMeter:
    """The CallObserver of one request. `budget` and `account` are both None without --max-cost."""

    def __init__(
        self, session: InferenceSession, request: ModelRequest, budget: Budget | None, account: Account | None
    ) -> None:
        self._session, self._request, self._budget, self._account = session, request, budget, account
        self._reservation: float | None = None
        self._unsaved_charge = Charge()

    async def start_attempt(self) -> None:
        """Raises RequestSkippedError unless the attempt may be sent. A second call keeps the reservation."""
        self._save_charge()
        if self._session.failure_count >= MAX_FAILURE_COUNT:
            raise RequestSkippedError
        if self._budget and self._account and self._reservation is None:
            self._reservation = await self._budget.reserve(self._account)
            if self._reservation is None:
                raise RequestSkippedError

    def finish_attempt(self, charge: Charge, *, is_rejected: bool) -> None:
        self._unsaved_charge = charge
        if self._budget and not charge.is_reported and not is_rejected:
            # A timeout, a broken body or a server that reports no usage may still have been billed.
            estimate = self._session.estimate_usage([self._request])
            charge = Charge(input_tokens=estimate.input_tokens, output_tokens=estimate.output_tokens)
        self._release_reservation(charge)

    def close(self, *, has_saved_reply: bool) -> None:
        """A saved reply holds the charge of the last attempt."""
        self._release_reservation(Charge())
        if not has_saved_reply:
            self._save_charge()

    def _save_charge(self) -> None:
        if self._unsaved_charge.is_reported:
            self._session.save_charge(self._request, self._unsaved_charge)
        self._unsaved_charge = Charge()

    def _release_reservation(self, charge: Charge) -> None:
        if self._budget and self._account and self._reservation is not None:
            self._budget.release(self._account, self._reservation, charge)
            self._reservation = None
