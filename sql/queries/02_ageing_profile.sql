-- Gross receivables in the same four buckets for every company. One whose buckets span two of them is left out.
SELECT
    company_id, period_end,
    coalesce(sum(gross) FILTER (to_months <= 12), 0) AS within_1y,
    coalesce(sum(gross) FILTER (from_months >= 12 AND to_months <= 24), 0) AS y1_2,
    coalesce(sum(gross) FILTER (from_months >= 24 AND to_months <= 36), 0) AS y2_3,
    coalesce(sum(gross) FILTER (from_months >= 36), 0) AS over_3y
FROM receivables_ageing
WHERE scope = 'consolidated'
GROUP BY ALL
HAVING within_1y + y1_2 + y2_3 + over_3y = sum(gross)
ORDER BY company_id, period_end DESC;
