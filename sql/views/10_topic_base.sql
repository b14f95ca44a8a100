-- What every topic's view is made from. finnote_pipeline/topics/ maps the facts when a report is ingested, and
-- withholds a measure from all of a breakdown's lines if one of them is quarantined or they do not add up.

CREATE OR REPLACE VIEW primary_breakdowns AS -- Every published breakdown of the primary reports. Several may cover one period.
SELECT
    b.report_id, r.company_id, r.company_code, r.market, b.breakdown, b.topic, b.scope, b.period_start, b.period_end,
    b.period_end < r.period_end AS is_comparative, b.ties, r.period_end AS reported_at
FROM stored_breakdowns b JOIN reports r ON r.report_id = b.report_id
WHERE r.is_primary AND b.status IN ('published', 'partial') AND b.period_end <= r.period_end;

COMMENT ON COLUMN primary_breakdowns.reported_at IS 'The period_end of the report that prints it';

CREATE OR REPLACE VIEW topic_sources AS -- The breakdown that speaks for each company, topic, scope and period: from that period's own primary report, or else the next one's comparatives.
SELECT * EXCLUDE (ties, reported_at) FROM primary_breakdowns
QUALIFY row_number() OVER (
    PARTITION BY topic, company_id, scope, period_start, period_end ORDER BY reported_at
) = 1;

CREATE OR REPLACE VIEW topic_figures AS -- Every topic in long form, one row for each line and measure. A null value is withheld.
SELECT s.* EXCLUDE (breakdown), f.* EXCLUDE (report_id, breakdown, topic, tolerance)
FROM topic_sources s JOIN stored_figures f ON f.report_id = s.report_id AND f.breakdown = s.breakdown AND f.topic = s.topic;

CREATE OR REPLACE VIEW topic_lines AS -- Every topic with a column for each measure. A measure that a topic lacks is null.
SELECT
    topic, report_id, company_id, company_code, scope, period_start, period_end, is_comparative,
    line, name, label, kind, detail, from_months, to_months,
    any_value(value) FILTER (measure = 'amount') AS amount,
    any_value(value) FILTER (measure = 'gross') AS gross,
    any_value(value) FILTER (measure = 'provision') AS provision,
    any_value(value) FILTER (measure = 'cost') AS cost,
    any_value(value) FILTER (measure = 'accumulated_depreciation') AS accumulated_depreciation,
    any_value(value) FILTER (measure = 'impairment') AS impairment,
    any_value(value) FILTER (measure = 'carrying_amount') AS carrying_amount,
    any_value(value) FILTER (measure = 'change') AS change,
    any_value(value) FILTER (measure = 'temporary_difference') AS temporary_difference,
    any_value(value) FILTER (measure = 'revenue') AS revenue,
    any_value(value) FILTER (measure = 'spending') AS spending,
    any_value(value) FILTER (measure = 'capitalised') AS capitalised,
    any_value(value) FILTER (measure = 'expensed') AS expensed,
    any_value(value) FILTER (measure = 'current_amount') AS current_amount,
    any_value(value) FILTER (measure = 'rate') AS rate,
    any_value(value) FILTER (measure = 'liability') AS liability,
    any_value(value) FILTER (measure = 'right_of_use_asset') AS right_of_use_asset,
    any_value(unit) FILTER (measure <> 'rate') AS unit,
    min(page) AS page,
    list_sort(list_distinct(flatten(list(fact_ids)))) AS fact_ids
FROM topic_figures
GROUP BY ALL;

COMMENT ON COLUMN topic_lines.amount IS 'The figure, in base units. A deduction inside a breakdown is negative';
COMMENT ON COLUMN topic_lines.gross IS 'Before any allowance';
COMMENT ON COLUMN topic_lines.provision IS 'The allowance against gross, positive';
COMMENT ON COLUMN topic_lines.cost IS 'Original cost of an asset, or cost of revenue; positive';
COMMENT ON COLUMN topic_lines.accumulated_depreciation IS 'Depreciation or amortisation to date, positive';
COMMENT ON COLUMN topic_lines.impairment IS 'Impairment to date, positive';
COMMENT ON COLUMN topic_lines.carrying_amount IS 'After depreciation and allowances';
COMMENT ON COLUMN topic_lines.change IS 'The movement, signed by its effect on the balance: they add up to closing less opening';
COMMENT ON COLUMN topic_lines.temporary_difference IS 'The temporary difference behind the deferred tax';
COMMENT ON COLUMN topic_lines.revenue IS 'Revenue for the period';
COMMENT ON COLUMN topic_lines.spending IS 'All research and development spending of the period';
COMMENT ON COLUMN topic_lines.capitalised IS 'The part that was capitalised';
COMMENT ON COLUMN topic_lines.expensed IS 'The part that was expensed';
COMMENT ON COLUMN topic_lines.current_amount IS 'The part of amount that stands among the current liabilities; null if the balance sheet does not say';
COMMENT ON COLUMN topic_lines.rate IS 'Interest rate, where the line has a column for one; 3.2% is 0.032';
COMMENT ON COLUMN topic_lines.liability IS 'Lease liabilities, current and non-current together';
COMMENT ON COLUMN topic_lines.right_of_use_asset IS 'Right-of-use assets; null if none was found';

CREATE OR REPLACE VIEW coverage AS -- For each report and topic, whether the consolidated figures of the report's own period are in the topic's view, and if not, why.
SELECT b.report_id, r.company_id, r.company_code, b.scope, b.period_start, b.period_end, b.topic, b.status, b.ties, b.page
FROM stored_breakdowns b JOIN reports r ON r.report_id = b.report_id AND r.period_end = b.period_end
WHERE b.scope = 'consolidated'
QUALIFY row_number() OVER (PARTITION BY b.report_id, b.topic ORDER BY b.period_start NULLS LAST) = 1;

COMMENT ON COLUMN coverage.status IS 'published; partial (some measures or statement lines are withheld, or a statement lacks a main line); quarantined (its facts failed a check); not_extracted (the report has it, but it could not be read or does not tie); not_found (nothing was found, and the report may still have it); or not_disclosed (the report says that there is none, or the statement has no such line)';
COMMENT ON COLUMN coverage.topic IS 'The name of the topic''s view, or for the view statements: balance_sheet, income_statement or cash_flow';

CREATE OR REPLACE VIEW statements AS -- Every line of the primary statements, totals too, under its concept or as other. Costs, losses and payments are positive.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, topic AS statement, name AS concept, label,
    value, unit, is_comparative, line, page, fact_ids[1] AS fact_id,
    kind AS section, total_line, weight, coalesce(is_derived, false) AS is_derived, fact_ids
FROM topic_figures
WHERE topic IN ('balance_sheet', 'income_statement', 'cash_flow') AND value IS NOT NULL;

COMMENT ON COLUMN statements.concept IS 'Standard name of the line, which the view concepts defines; other for the rest, which are signed as printed';
COMMENT ON COLUMN statements.section IS 'The part of the statement, such as current_assets, equity, profit, per_share, investing or supplement';
COMMENT ON COLUMN statements.statement IS 'balance_sheet, income_statement or cash_flow';
COMMENT ON COLUMN statements.value IS 'In base units, with its natural sign';
