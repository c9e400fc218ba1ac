-- Grain: one row per event whose uuid is one of $event_uuids, which are in lower case and separated by spaces.
select game_id, lower(event_uuid) as event_uuid
from events
where lower(events.event_uuid) in (select unnest(string_split($event_uuids, ' ')));
