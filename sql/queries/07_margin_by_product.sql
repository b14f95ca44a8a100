-- Which products earn the gross profit?
SELECT
    company_id, period_start, period_end, label AS product,
    (revenue - cost) / revenue AS gross_margin,
    revenue / sum(revenue) OVER (PARTITION BY company_id, period_start, period_end) AS share_of_revenue
FROM revenue_by_product
WHERE scope = 'consolidated' AND cost IS NOT NULL AND revenue <> 0
ORDER BY company_id, period_end DESC, share_of_revenue DESC;
