-- The notes that credit turns on, in every market. Each view holds leaves only, so a plain sum() is right.

CREATE OR REPLACE VIEW debt AS -- Interest-bearing debt by instrument, at its carrying amount: loans, bonds, paper and leases, with the parts inside other lines. Without US operating leases, trade bills, and banks.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS instrument, label, detail AS statement_line, kind AS security, rate, amount, current_amount
FROM topic_lines WHERE topic = 'debt';

CREATE OR REPLACE VIEW debt_maturities AS -- When the group's borrowings fall due, without leases where they are apart. If the last bucket has an end, the report gives no later years.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    from_months, to_months, name AS basis, label, amount
FROM topic_lines WHERE topic = 'debt_maturities';

CREATE OR REPLACE VIEW leases AS -- Lease liabilities and right-of-use assets of the lessee.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS kind, label, liability, right_of_use_asset
FROM topic_lines WHERE topic = 'leases';

CREATE OR REPLACE VIEW income_tax_expense AS -- Income tax, current and deferred, which adds up to the income statement's line. A credit is negative.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS component, label, amount
FROM topic_lines WHERE topic = 'income_tax_expense';

CREATE OR REPLACE VIEW depreciation_and_amortization AS -- Depreciation and amortization as added back to operating cash flow, with any impairment that is printed in the same line.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, amount
FROM topic_lines WHERE topic = 'depreciation_and_amortization';

CREATE OR REPLACE VIEW interest_costs AS -- Interest expensed and capitalised. Where finance costs are printed, those, without the exchange and fair-value losses that their note lists.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name = 'net' AS is_net, label, expensed, capitalised
FROM topic_lines WHERE topic = 'interest_costs';

CREATE OR REPLACE VIEW segment_profit AS -- Profit by reportable segment, where the segments and their reconciling columns or rows (unallocated) add up to a line of the income statement.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, kind AS concept, amount
FROM topic_lines WHERE topic = 'segment_profit';

CREATE OR REPLACE VIEW segment_assets AS -- Total assets by reportable segment, with what is unallocated or eliminated.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, amount
FROM topic_lines WHERE topic = 'segment_assets';

CREATE OR REPLACE VIEW segment_liabilities AS -- Total liabilities by reportable segment, with what is unallocated or eliminated.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, amount
FROM topic_lines WHERE topic = 'segment_liabilities';

CREATE OR REPLACE VIEW bank_ratios AS -- A bank's own figures of asset quality, capital and margin. The scope parent is the bank without its group.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative,
    any_value(unit) FILTER (measure = 'non_performing_loans') AS unit,
    min(page) AS page,
    list_sort(flatten(list(fact_ids))) AS fact_ids,
    any_value(value) FILTER (measure = 'non_performing_loans') AS non_performing_loans,
    any_value(value) FILTER (measure = 'non_performing_loan_ratio') AS non_performing_loan_ratio,
    any_value(value) FILTER (measure = 'provision_cover') AS provision_cover,
    any_value(value) FILTER (measure = 'core_tier_1_ratio') AS core_tier_1_ratio,
    any_value(value) FILTER (measure = 'tier_1_ratio') AS tier_1_ratio,
    any_value(value) FILTER (measure = 'total_capital_ratio') AS total_capital_ratio,
    any_value(value) FILTER (measure = 'net_interest_margin') AS net_interest_margin
FROM topic_figures WHERE topic = 'bank_ratios'
GROUP BY ALL;

COMMENT ON COLUMN debt.instrument IS 'loans, bonds, commercial_paper, leases, accrued_interest, adjustments (discounts, costs and hedges), unspecified where the label does not say, or unallocated for a line that bears only the current part of several';
COMMENT ON COLUMN debt.statement_line IS 'The line or lines of the balance sheet that hold it, as printed';
COMMENT ON COLUMN debt.security IS 'unsecured, secured, guaranteed, mortgaged, pledged or mixed, where the label says; current_portion for the part that a note deducts';
COMMENT ON COLUMN debt_maturities.from_months IS 'Months after period_end at which the bucket begins';
COMMENT ON COLUMN debt_maturities.to_months IS 'Months after period_end at which it ends; 0 for on demand, null if it is open-ended';
COMMENT ON COLUMN debt_maturities.basis IS 'principal, carrying_amount, or undiscounted (with future interest). A period has one basis';
COMMENT ON COLUMN leases.kind IS 'operating or finance under US GAAP, and all under IFRS 16 and CAS 21';
COMMENT ON COLUMN income_tax_expense.component IS 'current (with adjustments for earlier years) or deferred';
COMMENT ON COLUMN depreciation_and_amortization.category IS 'depreciation, amortization, right_of_use or combined';
COMMENT ON COLUMN interest_costs.is_net IS 'The report prints interest only net of interest income';
COMMENT ON COLUMN interest_costs.expensed IS 'Interest charged to profit';
COMMENT ON COLUMN interest_costs.capitalised IS 'Interest added to the cost of assets; null if none was found';
COMMENT ON COLUMN segment_profit.concept IS 'The line that the segments add up to: operating_profit, profit_before_tax or net_profit';
COMMENT ON COLUMN bank_ratios.non_performing_loans IS 'Non-performing loans, before allowances';
COMMENT ON COLUMN bank_ratios.non_performing_loan_ratio IS 'Non-performing loans over all loans';
COMMENT ON COLUMN bank_ratios.provision_cover IS 'Loan-loss allowances over non-performing loans';
COMMENT ON COLUMN bank_ratios.core_tier_1_ratio IS 'Common equity tier 1 capital over risk-weighted assets';
COMMENT ON COLUMN bank_ratios.tier_1_ratio IS 'Tier 1 capital over risk-weighted assets';
COMMENT ON COLUMN bank_ratios.total_capital_ratio IS 'Total capital over risk-weighted assets';
COMMENT ON COLUMN bank_ratios.net_interest_margin IS 'Net interest income over interest-earning assets, for the year to period_end';
