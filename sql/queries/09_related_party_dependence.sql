-- What share of revenue comes from related parties, and from which of them most?
WITH sales AS (
    SELECT company_id, period_start, period_end, party, sum(amount) AS amount
    FROM related_party_sales
    WHERE scope = 'consolidated'
    GROUP BY ALL
)
SELECT
    company_id, period_start, period_end,
    sum(amount) / any_value(value) AS related_share,
    arg_max(party, amount) AS largest_party
FROM sales JOIN statements USING (company_id, period_start, period_end)
WHERE scope = 'consolidated' AND concept = 'revenue' AND value > 0
GROUP BY ALL
ORDER BY related_share DESC;
