select contestant, rank, regret
from {{ ref('sportsd', 'leaderboard') }}
where split = 'all' and kind = 'model'
