-- Shares its name with a mart, and must not be mistaken for it.
select 'a page view' as name
