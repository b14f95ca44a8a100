-- A metric is a sum of inputs, or such a sum over another, times 365 if it is in days.

CREATE OR REPLACE VIEW metric_terms AS -- The inputs of each metric in metric_details.
SELECT metric, formula, unit, term.* FROM (
    SELECT metric, formula, unit, unnest(terms)::STRUCT(input VARCHAR, numerator INTEGER, denominator INTEGER) AS term
    FROM (VALUES
        ('total_debt', 'the sum of the view debt', NULL, [('total_debt', 1, 0)]),
        ('net_debt', 'total_debt - cash', NULL, [('total_debt', 1, 0), ('cash', -1, 0)]),
        ('ebitda', 'profit_before_tax + interest + depreciation', NULL,
            [('profit_before_tax', 1, 0), ('interest', 1, 0), ('depreciation', 1, 0)]),
        ('free_cash_flow', 'operating_cash_flow - capital_expenditure', NULL,
            [('operating_cash_flow', 1, 0), ('capital_expenditure', -1, 0)]),
        ('interest_cover', '(profit_before_tax + interest + depreciation) / interest', 'ratio',
            [('profit_before_tax', 1, 0), ('interest', 1, 1), ('depreciation', 1, 0)]),
        ('debt_to_ebitda', 'total_debt / (profit_before_tax + interest + depreciation)', 'ratio',
            [('total_debt', 1, 0), ('profit_before_tax', 0, 1), ('interest', 0, 1), ('depreciation', 0, 1)]),
        ('receivable_days', '365 * receivables / revenue', 'days', [('receivables', 1, 0), ('revenue', 0, 1)]),
        ('inventory_days', '365 * inventory / cost_of_revenue', 'days', [('inventory', 1, 0), ('cost_of_revenue', 0, 1)]),
        ('payable_days', '365 * payables / cost_of_revenue', 'days', [('payables', 1, 0), ('cost_of_revenue', 0, 1)]),
        ('working_capital_days', '365 * (receivables + inventory - payables) / revenue', 'days',
            [('receivables', 1, 0), ('inventory', 1, 0), ('payables', -1, 0), ('revenue', 0, 1)])
    ) defined (metric, formula, unit, terms)
);

CREATE OR REPLACE VIEW metric_inputs AS -- The consolidated figures that metrics are made of: balances, and flows of the twelve months to the same date.
SELECT
    report_id, company_id, company_code, version, period_end, input, concept, value, unit, fact_ids,
    derivation <> 'printed' AS is_derived
FROM (
    SELECT * FROM series WHERE period_start IS NULL OR period_end - period_start BETWEEN 360 AND 371
    UNION ALL BY NAME
    -- A balance sheet with no line of debt or inventory has none. With no debt, interest that is not found is nil.
    SELECT
        report_id, company_id, company_code, scope, period_end, 'no ' || topic AS concept, 0 AS value,
        'printed' AS derivation, []::VARCHAR[] AS fact_ids, unnest(['first_reported', 'last_restated']) AS version
    FROM coverage JOIN (SELECT report_id FROM reports WHERE is_primary) USING (report_id)
    WHERE status = 'not_disclosed' AND topic IN ('debt', 'inventory')
) JOIN (VALUES
    ('total_debt', 'total_debt', 1), ('total_debt', 'no debt', 2),
    ('cash', 'cash', 1), ('cash', 'cash_and_restricted_cash', 2),
    ('interest', 'interest_expensed', 1), ('interest', 'no debt', 2),
    ('depreciation', 'total_depreciation_and_amortization', 1),
    ('receivables', 'accounts_receivable', 1), ('receivables', 'notes_and_accounts_receivable', 2),
    ('receivables', 'trade_and_other_receivables', 3),
    ('payables', 'accounts_payable', 1), ('payables', 'notes_and_accounts_payable', 2),
    ('payables', 'trade_and_other_payables', 3),
    ('inventory', 'inventory', 1), ('inventory', 'no inventory', 2),
    ('revenue', 'revenue', 1), ('cost_of_revenue', 'cost_of_revenue', 1), ('profit_before_tax', 'profit_before_tax', 1),
    ('operating_cash_flow', 'operating_cash_flow', 1), ('capital_expenditure', 'capital_expenditure', 1),
    ('current_liabilities', 'current_liabilities', 1),
    ('banking', 'customer_deposits', 1), ('banking', 'net_interest_income', 2)
) sources (input, concept, rank) USING (concept)
WHERE scope = 'consolidated'
QUALIFY row_number() OVER (PARTITION BY company_id, version, period_end, input ORDER BY rank, period_start) = 1;

CREATE OR REPLACE VIEW metric_details AS -- Each metric of debt, earnings and working capital with its formula and its facts, or the reason why it is null. Choose one version.
SELECT
    report_id, company_id, company_code, 'consolidated' AS scope, period_end, version, metric,
    CASE WHEN reason IS NULL THEN
        CASE own_unit
            WHEN 'ratio' THEN (numerator / denominator)::DECIMAL(38, 10)
            WHEN 'days' THEN (365 * numerator / denominator)::DECIMAL(38, 10)
            ELSE numerator
        END
    END AS value,
    coalesce(own_unit, currencies[1]) AS unit, formula, is_derived, fact_ids, reason
FROM (
    SELECT
        company_id, version, period_end, metric, formula, terms.unit AS own_unit,
        any_value(dates.report_id) AS report_id,
        any_value(dates.company_code) AS company_code,
        sum(figure.value * terms.numerator) AS numerator,
        sum(figure.value * terms.denominator) AS denominator,
        list_distinct(list(figure.unit)) AS currencies,
        coalesce(bool_or(figure.is_derived), false) AS is_derived,
        list_sort(list_distinct(flatten(list(coalesce(figure.fact_ids, []))))) AS fact_ids,
        CASE
            WHEN bool_or(is_bank) THEN 'it has no meaning for a bank'
            WHEN count(figure.value) < count(*)
                THEN 'missing or withheld: ' || string_agg(input, ', ' ORDER BY input) FILTER (figure.value IS NULL)
            WHEN count(DISTINCT figure.unit) > 1 THEN 'its inputs are in different currencies'
            WHEN terms.unit IS NOT NULL AND sum(figure.value * terms.denominator) <= 0 THEN 'its denominator is not positive'
        END AS reason
    FROM (
        SELECT
            company_id, version, period_end,
            coalesce(min(report_id) FILTER (input = 'cash'), min(report_id)) AS report_id,
            min(company_code) AS company_code,
            bool_or(input = 'banking') AND NOT bool_or(input = 'current_liabilities') AS is_bank,
            list(input) AS inputs,
            list({'value': value, 'unit': unit, 'fact_ids': fact_ids, 'is_derived': is_derived}) AS figures
        FROM metric_inputs
        GROUP BY ALL
    ) dates, metric_terms terms, LATERAL (SELECT figures[list_position(inputs, terms.input)] AS figure)
    GROUP BY company_id, version, period_end, metric, formula, terms.unit
);

COMMENT ON COLUMN metric_terms.input IS 'The name of a figure in the formulas';
COMMENT ON COLUMN metric_terms.numerator IS 'Its weight in the sum, or in the numerator of a ratio';
COMMENT ON COLUMN metric_terms.denominator IS 'Its weight in the denominator';
COMMENT ON COLUMN metric_inputs.concept IS 'The concept of series that gives the input; no debt or no inventory where the balance sheet has no such line';
COMMENT ON COLUMN metric_inputs.is_derived IS 'Twelve months that are derived from year-to-date figures';
COMMENT ON COLUMN metric_details.metric IS 'The name of its column in metrics';
COMMENT ON COLUMN metric_details.formula IS 'In the names of metric_inputs. Flows are of the twelve months to period_end, and balances of that day';
COMMENT ON COLUMN metric_details.unit IS 'An ISO currency, ratio or days';
COMMENT ON COLUMN metric_details.is_derived IS 'Its twelve months are derived from year-to-date figures';
COMMENT ON COLUMN metric_details.reason IS 'Why the value is null';
