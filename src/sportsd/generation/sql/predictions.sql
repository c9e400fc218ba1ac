-- Grain: one row per row of `candidates`. valuation.py inserts them.
-- The two stabilities are the shares of two independent sets of refits in which the option is the best.
create table predictions (
    game_id bigint,
    decision_index integer,
    option_index integer,
    success_probability double,
    success_value double,
    failure_value double,
    stability double,
    fresh_stability double
);
