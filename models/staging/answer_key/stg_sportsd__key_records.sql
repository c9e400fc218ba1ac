-- Grain: one row per record of each CSV of the answer key, as text.
select file, role, split, line, map(header, row_cells) as fields
from (select *, unnest(lines) as line, unnest(cells) as row_cells from {{ ref('stg_sportsd__key_files') }})
