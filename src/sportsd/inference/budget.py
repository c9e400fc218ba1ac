"""Admits requests while their cost stays within a limit."""

import anyio


class Budget:
    """Each request in flight reserves the highest cost seen so far. Until a cost is known, requests run singly."""

    def __init__(self, max_cost: float) -> None:
        self.is_exhausted = False
        self._remaining_cost = max_cost
        self._highest_cost: float | None = None
        self._in_flight_count = 0
        self._released: anyio.Event | None = None

    async def reserve(self) -> bool:
        """Wait until a request can be sent. Return False if none can."""
        while not self._can_afford_request():
            if not self._in_flight_count:
                self.is_exhausted = True
                return False
            self._released = self._released or anyio.Event()
            await self._released.wait()
        self._in_flight_count += 1
        return True

    def release(self, cost: float) -> None:
        """End a reservation. `cost` is 0 for a request that was not billed."""
        self._in_flight_count -= 1
        if cost:
            self._remaining_cost -= cost
            self._highest_cost = max(cost, self._highest_cost or 0)
        if self._released:
            self._released.set()
            self._released = None

    def _can_afford_request(self) -> bool:
        if self._highest_cost is None:
            return not self._in_flight_count
        # The tolerance admits the request that brings the total to exactly the limit.
        return (self._in_flight_count + 1) * self._highest_cost <= self._remaining_cost + 1e-12
