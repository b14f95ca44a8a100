-- How many years does each class of asset last at this year's depreciation? A long life flatters profit.
WITH charges AS (
    SELECT company_id, period_end, asset_class, sum(accumulated_depreciation) AS charge
    FROM fixed_assets_movements
    WHERE scope = 'consolidated' AND movement = 'charge' AND period_end - period_start > 350
    GROUP BY ALL
), costs AS (
    SELECT company_id, period_end, asset_class, sum(cost) AS cost
    FROM fixed_assets
    WHERE scope = 'consolidated'
    GROUP BY ALL
)
SELECT company_id, period_end, asset_class, round(cost / charge, 1) AS years
FROM charges JOIN costs USING (company_id, period_end, asset_class)
WHERE charge > 0
ORDER BY asset_class, years DESC;
