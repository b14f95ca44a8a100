-- Series as first reported and as last restated. Steps are views, not CTEs: DuckDB 1.4 and 1.5 fail on a CTE used twice.

CREATE OR REPLACE VIEW restated_sources AS -- Like topic_sources, but from the latest report that prints each period. Debt that ties to its notes comes before a later balance sheet's alone.
SELECT * EXCLUDE (ties, reported_at) FROM primary_breakdowns
QUALIFY row_number() OVER (
    PARTITION BY topic, company_id, scope, period_start, period_end
    ORDER BY topic = 'debt' AND ties IS NOT TRUE, reported_at DESC
) = 1;

CREATE OR REPLACE VIEW restated_figures AS -- Every topic in long form, like topic_figures, as last restated.
SELECT s.* EXCLUDE (breakdown), f.* EXCLUDE (report_id, breakdown, topic, tolerance)
FROM restated_sources s JOIN stored_figures f ON f.report_id = s.report_id AND f.breakdown = s.breakdown AND f.topic = s.topic;

CREATE OR REPLACE VIEW printed_series AS -- The rows of series that a report prints.
SELECT
    s.report_id, s.company_id, s.company_code, s.scope, s.version, f.concept, s.period_start, s.period_end,
    f.value, f.unit, f.fact_ids
FROM (
    SELECT *, 'first_reported' AS version FROM topic_sources
    UNION ALL
    SELECT *, 'last_restated' FROM restated_sources
) s JOIN (
    SELECT
        report_id, breakdown, topic,
        CASE topic
            WHEN 'debt' THEN 'total_debt'
            WHEN 'interest_costs' THEN 'interest_expensed'
            WHEN 'depreciation_and_amortization' THEN 'total_depreciation_and_amortization'
            ELSE name
        END AS concept,
        sum(value) AS value, any_value(unit) AS unit, flatten(list(fact_ids ORDER BY line)) AS fact_ids
    FROM stored_figures
    WHERE value IS NOT NULL AND (
        (measure = 'value' AND name <> 'other')
        OR (topic IN ('debt', 'depreciation_and_amortization') AND measure = 'amount')
        OR (topic = 'interest_costs' AND measure = 'expensed')
    )
    GROUP BY ALL
) f ON f.report_id = s.report_id AND f.breakdown = s.breakdown AND f.topic = s.topic;

CREATE OR REPLACE VIEW derived_series AS -- The rows of series that follow from year-to-date figures.
SELECT
    report_id, company_id, company_code, scope, version, concept, derived.period_start, period_end,
    derived.value, unit, derived.fact_ids, derived.derivation
FROM (
    SELECT
        now.* EXCLUDE (other),
        -- A fiscal quarter has 12 to 17 weeks, and a year 52 or 53.
        any_value(other) FILTER (other.period_start = now.period_start AND now.period_end - other.period_end BETWEEN 80 AND 120) AS shorter,
        any_value(other) FILTER (other.period_end = now.period_start - 1 AND other.period_end - other.period_start BETWEEN 360 AND 371) AS last_year,
        any_value(other) FILTER (
            now.period_start - other.period_start BETWEEN 361 AND 372 AND now.period_end - other.period_end BETWEEN 361 AND 372
        ) AS year_before,
        bool_or(other.period_end = now.period_end AND other.period_end - other.period_start < 120) AS has_quarter,
        bool_or(other.period_end = now.period_end AND other.period_end - other.period_start >= 360) AS has_year
    FROM (
        SELECT * EXCLUDE (others), unnest(others) AS other
        FROM (
            SELECT
                *,
                list({'period_start': period_start, 'period_end': period_end, 'value': value, 'fact_ids': fact_ids}) OVER (
                    PARTITION BY company_id, scope, version, concept, unit
                    ORDER BY period_end RANGE BETWEEN INTERVAL 372 DAYS PRECEDING AND CURRENT ROW
                ) AS others
            FROM printed_series
            WHERE period_start IS NOT NULL AND concept NOT IN ('basic_eps', 'diluted_eps', 'opening_cash', 'closing_cash')
        )
    ) now
    GROUP BY ALL
) pairs, unnest([
    CASE WHEN NOT has_quarter THEN {
        'derivation': 'quarter', 'period_start': shorter.period_end + 1, 'value': value - shorter.value,
        'fact_ids': fact_ids || shorter.fact_ids
    } END,
    CASE WHEN NOT has_year AND year_before.period_start = last_year.period_start THEN {
        'derivation': 'trailing_twelve_months', 'period_start': year_before.period_end + 1,
        'value': value + last_year.value - year_before.value,
        'fact_ids': fact_ids || last_year.fact_ids || year_before.fact_ids
    } END
]) AS each_one (derived)
WHERE derived.value IS NOT NULL;

CREATE OR REPLACE VIEW series AS -- Each concept of the statements, with total debt, interest and depreciation, through time. Choose one version. Quarters and twelve months that are not printed are derived.
SELECT *, 'printed' AS derivation FROM printed_series
UNION ALL
SELECT * FROM derived_series;

COMMENT ON COLUMN series.version IS 'first_reported (as the standard views have it) or last_restated (from the latest report that prints the period)';
COMMENT ON COLUMN series.concept IS 'A concept of the view statements, or total_debt, interest_expensed or total_depreciation_and_amortization';
COMMENT ON COLUMN series.derivation IS 'printed; quarter (the year to date less the quarter before); or trailing_twelve_months (the year to date, plus last year, less last year to that date)';
