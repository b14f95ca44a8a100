-- How much of short-term borrowing is secured on assets? A rising share is a sign that lenders have grown wary.
SELECT
    company_id, period_end,
    coalesce(sum(amount) FILTER (security IN ('mortgaged', 'pledged', 'mixed')), 0) / sum(amount) AS secured_share,
    sum(amount) AS borrowings
FROM short_term_borrowings
WHERE scope = 'consolidated'
GROUP BY ALL
HAVING sum(amount) > 0
ORDER BY company_id, period_end DESC;
