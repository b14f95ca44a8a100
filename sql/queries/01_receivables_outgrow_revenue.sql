-- Whose receivables grew faster than revenue, and did they get older too?
WITH years AS (
    SELECT
        company_id, period_end,
        any_value(value) FILTER (concept = 'accounts_receivable') AS receivables,
        any_value(value) FILTER (concept = 'revenue' AND period_end - period_start > 350) AS revenue
    FROM statements
    WHERE scope = 'consolidated'
    GROUP BY ALL
)
SELECT
    now.company_id, now.period_end,
    now.receivables / earlier.receivables - 1 AS receivables_growth,
    now.revenue / earlier.revenue - 1 AS revenue_growth,
    m.receivables_over_1y_share
FROM years now
JOIN years earlier ON earlier.company_id = now.company_id AND now.period_end - earlier.period_end BETWEEN 358 AND 372
LEFT JOIN metrics m ON m.company_id = now.company_id AND m.period_end = now.period_end
WHERE earlier.receivables > 0 AND earlier.revenue > 0 AND receivables_growth > revenue_growth
ORDER BY receivables_growth - revenue_growth DESC;
