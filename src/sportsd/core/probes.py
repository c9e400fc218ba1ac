"""The names of the probes that rate actions."""

# In the order that a model is asked for them. SQL's list_rated_probes() orders them by preference instead.
PROBES = ("q1_prob", "q2_value", "q3_ev")
