-- How much of profit is cash, and how much will not recur?
WITH profit AS (
    SELECT
        company_id, period_start, period_end,
        any_value(value) FILTER (concept = 'net_profit') AS net_profit,
        any_value(value) FILTER (concept = 'net_profit_attributable_to_parent') AS parent_profit,
        any_value(value) FILTER (concept = 'operating_cash_flow') AS operating_cash_flow
    FROM statements
    WHERE scope = 'consolidated' AND period_start IS NOT NULL
    GROUP BY ALL
), one_offs AS (
    SELECT company_id, period_start, period_end, sum(amount) AS non_recurring
    FROM non_recurring_items
    WHERE scope = 'consolidated'
    GROUP BY ALL
)
SELECT
    company_id, period_start, period_end,
    operating_cash_flow / net_profit AS cash_conversion,
    non_recurring / nullif(parent_profit, 0) AS non_recurring_share
FROM profit LEFT JOIN one_offs USING (company_id, period_start, period_end)
WHERE net_profit > 0
ORDER BY company_id, period_end DESC;
