CREATE OR REPLACE VIEW conflicts AS -- Amounts that two reports of a company both print, but that are read with another scale, currency, period or scope in each. One of the two is misread.
WITH printed AS (
    SELECT
        f.company_id, f.report_id, f.fact_id, f.table_id, f.page, f.raw_text, f.scale, f.unit, f.scope, f.period_end,
        r.period_end AS report_end,
        -- Two editions of one report label a figure in different languages, so there its digits must be enough.
        regexp_replace(f.raw_text, '\D', '', 'g') AS digits,
        regexp_replace(lower(coalesce(f.row_path[-1], '')), '[\s[:punct:]]', '', 'g') AS label
    FROM facts f JOIN reports r ON r.report_id = f.report_id
    WHERE f.source = 'table' AND regexp_matches(f.unit, '^[A-Z]{3}$') AND f.scale IS NOT NULL
        AND length(trim(regexp_replace(f.raw_text, '\D', '', 'g'), '0')) >= 5
), grouped AS ( -- by a window: DuckDB 1.4 and 1.5 fail to plan a join of these rows with themselves
    SELECT
        *,
        list({
            'report_id': report_id, 'report_end': report_end, 'fact_id': fact_id, 'page': page, 'label': label,
            'scale': scale, 'unit': unit, 'scope': scope, 'period_end': period_end
        }) OVER (PARTITION BY company_id, digits) AS prints
    FROM printed
), compared AS (
    SELECT
        *,
        -- This year's figure may rightly equal last year's, so of a later report only the comparatives are compared.
        list_filter(prints, lambda p: p.report_id <> report_id AND (
            (p.report_end = report_end AND length(digits) >= 6)
            OR (p.report_end < report_end AND period_end <= p.report_end AND p.label = label AND label <> '')
        )) AS others
    FROM grouped
)
SELECT
    company_id, report_id, fact_id, table_id, page, raw_text,
    CASE
        WHEN others[1].scale <> scale THEN 'scale'
        WHEN others[1].unit <> unit THEN 'currency'
        WHEN others[1].period_end <> period_end THEN 'period'
        ELSE 'scope'
    END AS differs_in,
    others[1].report_id AS other_report_id,
    others[1].fact_id AS other_fact_id,
    others[1].page AS other_page
FROM compared
WHERE len(others) > 0 AND len(list_filter(prints, lambda p:
    p.report_id <> report_id AND p.scale = scale AND p.unit = unit AND p.scope = scope AND p.period_end = period_end
)) = 0;

COMMENT ON COLUMN conflicts.fact_id IS 'The later report''s print, or one edition''s';
COMMENT ON COLUMN conflicts.raw_text IS 'The figure as printed';
COMMENT ON COLUMN conflicts.differs_in IS 'scale, currency, period or scope';
COMMENT ON COLUMN conflicts.other_report_id IS 'The report that prints the same digits';
COMMENT ON COLUMN conflicts.other_fact_id IS 'Its print';
COMMENT ON COLUMN conflicts.other_page IS 'Page in that report';
