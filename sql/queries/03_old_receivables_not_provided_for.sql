-- Where do receivables over two years old exceed the whole bad-debt provision?
WITH old AS (
    SELECT company_id, period_end, sum(gross) AS over_2y, min(page) AS ageing_page
    FROM receivables_ageing
    WHERE scope = 'consolidated' AND from_months >= 24
    GROUP BY ALL
), allowance AS (
    SELECT company_id, period_end, sum(provision) AS provision
    FROM receivables_allowance
    WHERE scope = 'consolidated'
    GROUP BY ALL
)
SELECT company_id, period_end, over_2y - provision AS shortfall, over_2y, provision, ageing_page
FROM old JOIN allowance USING (company_id, period_end)
WHERE over_2y > provision
ORDER BY shortfall DESC;
