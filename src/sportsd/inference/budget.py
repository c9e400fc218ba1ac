"""Admits requests while their cost stays within a limit."""

import math
from dataclasses import dataclass

import anyio

from sportsd.inference.cost import Charge, Price

# Admits the request that brings the total to exactly the limit.
_TOLERANCE = 1e-12


@dataclass
class Account:
    """One run's share of a Budget. `highest_cost` is that of one request, or None until one has been billed."""

    price: Price
    max_tokens: int | None
    is_batch: bool
    highest_cost: float | None = None
    billed_count: int = 0
    in_flight_count: int = 0

    @property
    def max_in_flight_count(self) -> float:
        """Grows with the number of known costs, so that one cheap reply does not admit a hundred expensive ones."""
        return math.inf if self.is_batch and self.billed_count else max(self.billed_count, 1)

    def observe_cost(self, cost: float) -> None:
        self.highest_cost = max(cost, self.highest_cost or 0)
        self.billed_count += 1


class Budget:
    """A request in flight reserves the highest cost of its run so far, plus that of a reply at the token limit."""

    def __init__(self, max_cost: float) -> None:
        self.is_exhausted = False
        self._remaining_cost = max_cost
        self._reservations: list[float] = []
        self._largest_charge = Charge()
        self._released: anyio.Event | None = None

    async def reserve(self, account: Account) -> float | None:
        """Wait until a request can be sent, and return its reservation. Return None if none can be."""
        while True:
            expected_cost = account.highest_cost
            if expected_cost is None:
                expected_cost = self._largest_charge.compute_cost(account.price) or 0
            reservation = expected_cost + account.price.compute_cost(0, account.max_tokens or 0)
            available_cost = self._remaining_cost - math.fsum(self._reservations) + _TOLERANCE
            if not self._reservations:
                # A single request needs only its expected cost, or a high token limit would leave money unused.
                if expected_cost <= available_cost and self._remaining_cost > _TOLERANCE:
                    break
                self.is_exhausted = True
                return None
            if reservation <= available_cost and account.in_flight_count < account.max_in_flight_count:
                break
            self._released = self._released or anyio.Event()
            await self._released.wait()
        account.in_flight_count += 1
        self._reservations.append(reservation)
        return reservation

    def release(self, account: Account, reservation: float, charge: Charge) -> None:
        """End a reservation. `charge` is empty for a request that was not billed."""
        account.in_flight_count -= 1
        self._reservations.remove(reservation)
        if charge.is_reported:
            cost = charge.compute_cost(account.price) or 0
            self._remaining_cost -= cost
            account.observe_cost(cost)
            self._largest_charge = Charge(
                input_tokens=max(charge.input_tokens, self._largest_charge.input_tokens),
                output_tokens=max(charge.output_tokens, self._largest_charge.output_tokens),
            )
        if self._released:
            self._released.set()
            self._released = None
