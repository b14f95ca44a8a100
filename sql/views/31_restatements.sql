CREATE OR REPLACE VIEW restatements AS -- Figures that a later report's comparatives give otherwise than their period's own report, by more than rounding.
WITH reported AS NOT MATERIALIZED (
    -- A statement line is matched by its concept, a note's line by its label.
    SELECT
        b.report_id, r.company_id, r.company_code,
        -- Compared here: DuckDB 1.4 and 1.5 fail on a comparison of these dates after the join below.
        r.period_end = b.period_end AS is_own_period, r.period_end > b.period_end AS is_comparative,
        b.topic, b.scope, b.period_start, b.period_end, f.measure, f.unit,
        CASE WHEN f.measure = 'value' THEN f.name ELSE concat_ws(' / ', f.label, f.detail) END AS item,
        any_value(f.name) AS name,
        any_value(f.label) AS label,
        sum(f.value) AS value,
        sum(f.tolerance) AS tolerance,
        min(f.page) AS page,
        flatten(list(f.fact_ids)) AS fact_ids
    FROM stored_breakdowns b
    JOIN reports r ON r.report_id = b.report_id
    JOIN stored_figures f ON f.report_id = b.report_id AND f.breakdown = b.breakdown AND f.topic = b.topic
    WHERE r.is_primary AND f.value IS NOT NULL
    GROUP BY ALL
)
SELECT
    later.report_id, later.company_id, later.company_code, later.scope, later.period_start, later.period_end,
    later.topic, later.name, later.label, later.measure, later.unit,
    earlier.value AS original_value,
    later.value AS restated_value,
    later.value - earlier.value AS difference,
    earlier.report_id AS original_report_id,
    earlier.page AS original_page,
    list_sort(earlier.fact_ids) AS original_fact_ids,
    later.page AS restated_page,
    list_sort(later.fact_ids) AS restated_fact_ids
FROM reported earlier
JOIN reported later
    ON later.company_id = earlier.company_id AND later.topic = earlier.topic AND later.scope = earlier.scope
    AND later.period_end = earlier.period_end AND later.period_start IS NOT DISTINCT FROM earlier.period_start
    AND later.item = earlier.item AND later.measure = earlier.measure AND later.unit = earlier.unit
WHERE earlier.is_own_period AND later.is_comparative
    AND abs(later.value - earlier.value) > later.tolerance + earlier.tolerance;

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
