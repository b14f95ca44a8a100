CREATE OR REPLACE VIEW restatements AS -- Figures that a later report's comparatives give otherwise than their period's own report, by more than rounding.
WITH reported AS (
    -- A statement line is matched by its concept, a note's line by its label.
    SELECT
        b.report_id, r.company_id, r.company_code,
        b.topic, b.scope, b.period_start, b.period_end, f.measure, f.unit,
        CASE WHEN f.measure = 'value' THEN f.name ELSE concat_ws(' / ', f.label, f.detail) END AS item,
        bool_or(r.period_end > b.period_end) AS is_comparative,
        any_value(f.name) AS name,
        any_value(f.label) AS label,
        sum(f.value) AS value,
        sum(f.tolerance) AS tolerance,
        min(f.page) AS page,
        flatten(list(f.fact_ids)) AS fact_ids
    FROM stored_breakdowns b
    JOIN reports r ON r.report_id = b.report_id
    JOIN stored_figures f ON f.report_id = b.report_id AND f.breakdown = b.breakdown AND f.topic = b.topic
    WHERE r.is_primary AND f.value IS NOT NULL AND f.unit IS NOT NULL AND r.period_end >= b.period_end
        AND NOT (f.measure = 'value' AND f.name = 'other')
    GROUP BY ALL
), paired AS ( -- by a window: DuckDB 1.4 and 1.5 fail to plan a join of these rows with themselves
    SELECT
        *,
        any_value({'report_id': report_id, 'value': value, 'tolerance': tolerance, 'page': page, 'fact_ids': fact_ids})
            FILTER (NOT is_comparative)
            OVER (PARTITION BY company_id, topic, scope, period_start, period_end, item, measure, unit) AS original
    FROM reported
)
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, topic, name, label, measure, unit,
    original.value AS original_value,
    value AS restated_value,
    value - original.value AS difference,
    original.report_id AS original_report_id,
    original.page AS original_page,
    list_sort(original.fact_ids) AS original_fact_ids,
    page AS restated_page,
    list_sort(fact_ids) AS restated_fact_ids
FROM paired
WHERE is_comparative AND abs(value - original.value) > tolerance + original.tolerance
    -- The same digits in another scale are a misreading, which `conflicts` lists.
    AND NOT (value <> 0 AND original.value <> 0 AND round(abs(log10(abs(value / original.value))), 9) IN (3, 4, 6, 8));

COMMENT ON COLUMN restatements.report_id IS 'The later report';
COMMENT ON COLUMN restatements.topic IS 'The name of the topic''s view, or the statement';
COMMENT ON COLUMN restatements.original_value IS 'As first reported. The standard views keep this figure';
COMMENT ON COLUMN restatements.restated_value IS 'As the later report''s comparative';
COMMENT ON COLUMN restatements.difference IS 'Restated less original';
COMMENT ON COLUMN restatements.original_report_id IS 'The period''s own primary report';
COMMENT ON COLUMN restatements.original_page IS 'Page in the period''s own report';
COMMENT ON COLUMN restatements.original_fact_ids IS 'The facts behind original_value';
COMMENT ON COLUMN restatements.restated_page IS 'Page in the later report';
COMMENT ON COLUMN restatements.restated_fact_ids IS 'The facts behind restated_value';
