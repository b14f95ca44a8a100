CREATE OR REPLACE VIEW metrics AS -- Credit ratios on consolidated figures, one row for each company and balance date. A figure with a missing input is null. For those from total_debt on, metric_details has the formula, the facts, the reason and the restated figure.
WITH inputs AS (
    SELECT
        company_id, scope, period_end,
        coalesce(min(report_id) FILTER (NOT is_comparative), min(report_id)) AS report_id,
        coalesce(min(company_code) FILTER (NOT is_comparative), min(company_code)) AS company_code,
        bool_and(market = 'cn') AS is_mainland,
        sum(value) FILTER (topic = 'receivables_ageing') AS aged,
        coalesce(sum(value) FILTER (topic = 'receivables_ageing' AND is_old), 0) AS aged_over_1y,
        bool_or(straddles) AS straddles_1y,
        sum(value) FILTER (topic = 'receivables_allowance' AND measure = 'gross') AS receivables,
        sum(value) FILTER (topic = 'receivables_allowance' AND measure = 'provision') AS allowance,
        sum(value) FILTER (topic = 'largest_debtors' AND measure = 'gross') AS largest_five,
        sum(value) FILTER (topic = 'fixed_assets' AND measure = 'cost') AS fixed_cost,
        sum(value) FILTER (topic = 'fixed_assets' AND measure = 'carrying_amount') AS fixed_carrying,
        sum(value) FILTER (topic = 'inventory' AND measure = 'gross') AS inventory,
        sum(value) FILTER (topic = 'inventory' AND measure = 'provision') AS write_down,
        sum(value) FILTER (topic = 'balance_sheet' AND name = 'cash') AS cash,
        sum(value) FILTER (topic = 'cash_flow') AS cash_equivalents,
        coalesce(
            sum(value * (name = 'cash')::INTEGER) FILTER (topic = 'restricted_assets'),
            sum(value) FILTER (topic = 'restricted_cash')
        ) AS restricted_cash,
        sum(value) FILTER (topic = 'balance_sheet' AND is_debt) AS short_term_debt,
        bool_or(topic = 'balance_sheet' AND is_debt AND value IS NULL) AS debt_withheld,
        sum(value) FILTER (topic = 'balance_sheet' AND name = 'goodwill') AS goodwill,
        bool_or(topic = 'balance_sheet' AND name = 'goodwill') AS has_goodwill,
        sum(value) FILTER (topic = 'balance_sheet' AND name = 'total_assets') AS total_assets,
        sum(value) FILTER (topic = 'balance_sheet' AND name = 'total_equity') AS equity
    FROM topic_sources JOIN (
        -- Lines are added up before the join, which then has far fewer rows.
        SELECT
            report_id, breakdown, topic, measure,
            CASE WHEN topic IN ('balance_sheet', 'restricted_assets') THEN name END AS name,
            from_months >= 12 AS is_old,
            from_months < 12 AND coalesce(to_months, 13) > 12 AS straddles,
            name IN ('short_term_borrowings', 'short_term_bonds_payable', 'current_portion_of_non_current_liabilities')
                AS is_debt,
            sum(value) AS value
        FROM stored_figures
        WHERE CASE topic
            WHEN 'balance_sheet' THEN is_debt OR name IN ('cash', 'goodwill', 'total_assets', 'total_equity')
            WHEN 'cash_flow' THEN name = 'closing_cash'
            WHEN 'fixed_assets' THEN measure IN ('cost', 'carrying_amount')
            ELSE measure IN ('gross', 'provision', 'amount')
        END AND topic IN (
            'balance_sheet', 'cash_flow', 'receivables_ageing', 'receivables_allowance', 'largest_debtors',
            'fixed_assets', 'inventory', 'restricted_assets', 'restricted_cash'
        )
        GROUP BY ALL
    ) USING (report_id, breakdown, topic)
    WHERE scope = 'consolidated'
    GROUP BY company_id, scope, period_end
)
SELECT
    report_id, company_id, company_code, scope, period_end,
    CASE WHEN NOT straddles_1y THEN aged_over_1y / nullif(aged, 0) END AS receivables_over_1y_share,
    allowance / nullif(receivables, 0) AS allowance_cover,
    fixed_carrying / nullif(fixed_cost, 0) AS fixed_asset_newness,
    write_down / nullif(inventory, 0) AS inventory_write_down_rate,
    CASE WHEN largest_five <= coalesce(receivables, aged) THEN largest_five / nullif(coalesce(receivables, aged), 0) END
        AS debtor_concentration,
    CASE WHEN is_mainland AND NOT debt_withheld THEN
        (cash - coalesce(restricted_cash, CASE WHEN cash = cash_equivalents THEN 0 END)) / nullif(short_term_debt, 0)
    END AS unrestricted_cash_to_short_term_debt,
    CASE
        WHEN equity > 0 AND has_goodwill THEN goodwill / equity
        WHEN equity > 0 AND is_mainland AND total_assets IS NOT NULL THEN 0
    END AS goodwill_to_equity,
    credit.* EXCLUDE (company_id, period_end)
FROM inputs LEFT JOIN (
    SELECT
        company_id, period_end,
        any_value(unit) FILTER (unit NOT IN ('ratio', 'days')) AS unit,
        any_value(value) FILTER (metric = 'total_debt') AS total_debt,
        any_value(value) FILTER (metric = 'net_debt') AS net_debt,
        any_value(value) FILTER (metric = 'ebitda') AS ebitda,
        any_value(value) FILTER (metric = 'free_cash_flow') AS free_cash_flow,
        (any_value(value) FILTER (metric = 'interest_cover'))::DOUBLE AS interest_cover,
        (any_value(value) FILTER (metric = 'debt_to_ebitda'))::DOUBLE AS debt_to_ebitda,
        (any_value(value) FILTER (metric = 'receivable_days'))::DOUBLE AS receivable_days,
        (any_value(value) FILTER (metric = 'inventory_days'))::DOUBLE AS inventory_days,
        (any_value(value) FILTER (metric = 'payable_days'))::DOUBLE AS payable_days,
        (any_value(value) FILTER (metric = 'working_capital_days'))::DOUBLE AS working_capital_days
    FROM metric_details WHERE version = 'first_reported'
    GROUP BY ALL
) credit USING (company_id, period_end);

COMMENT ON COLUMN metrics.report_id IS 'A report that the inputs come from: the period''s own, if it gives any';
COMMENT ON COLUMN metrics.receivables_over_1y_share IS 'Gross accounts receivable over a year old, as a share of all; null if a bucket spans the year';
COMMENT ON COLUMN metrics.allowance_cover IS 'Bad-debt provision over gross accounts receivable';
COMMENT ON COLUMN metrics.fixed_asset_newness IS 'Carrying amount of fixed assets over their cost';
COMMENT ON COLUMN metrics.inventory_write_down_rate IS 'Write-down provision over gross inventory';
COMMENT ON COLUMN metrics.debtor_concentration IS 'The five largest debtors over gross accounts receivable';
COMMENT ON COLUMN metrics.unrestricted_cash_to_short_term_debt IS 'Cash less restricted cash, over short-term borrowings, short-term bonds and non-current liabilities due within a year. Mainland reports only; null if there is no such debt, or if the restricted part is unknown';
COMMENT ON COLUMN metrics.goodwill_to_equity IS 'Goodwill over total equity; null unless equity is positive, and 0 where a mainland balance sheet has no goodwill';
COMMENT ON COLUMN metrics.unit IS 'The currency of the amounts';
COMMENT ON COLUMN metrics.total_debt IS 'Loans, bonds, paper and leases: the sum of the view debt, or 0 if the balance sheet has no such line';
COMMENT ON COLUMN metrics.net_debt IS 'Total debt less cash';
COMMENT ON COLUMN metrics.ebitda IS 'Profit before tax, plus interest expensed, depreciation and amortization, for the twelve months to period_end';
COMMENT ON COLUMN metrics.free_cash_flow IS 'Operating cash flow less capital expenditure, for the twelve months';
COMMENT ON COLUMN metrics.interest_cover IS 'EBITDA over interest expensed';
COMMENT ON COLUMN metrics.debt_to_ebitda IS 'Total debt over EBITDA; null unless EBITDA is positive';
COMMENT ON COLUMN metrics.receivable_days IS 'Closing trade receivables in days of revenue';
COMMENT ON COLUMN metrics.inventory_days IS 'Closing inventory in days of cost of revenue';
COMMENT ON COLUMN metrics.payable_days IS 'Closing trade payables in days of cost of revenue';
COMMENT ON COLUMN metrics.working_capital_days IS 'Receivables and inventory less payables, in days of revenue';
