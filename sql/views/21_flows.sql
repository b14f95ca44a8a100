-- A view for each topic of flows. Each holds leaves only, so a plain sum() is right.

CREATE OR REPLACE VIEW receivables_allowance_movements AS -- Movements of the bad-debt provision on accounts receivable.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS provision_method, label, kind AS movement, detail AS movement_label, change
FROM topic_lines WHERE topic = 'receivables_allowance_movements';

CREATE OR REPLACE VIEW inventory_movements AS -- Movements of the write-down provision on inventory, by category.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, kind AS movement, detail AS movement_label, change
FROM topic_lines WHERE topic = 'inventory_movements';

CREATE OR REPLACE VIEW fixed_assets_movements AS -- Movements of fixed assets by class, each signed by its effect on the balance of its column.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS asset_class, label, kind AS movement, detail AS movement_label,
    cost, accumulated_depreciation, impairment
FROM topic_lines WHERE topic = 'fixed_assets_movements';

CREATE OR REPLACE VIEW construction_movements AS -- Movements of the major construction projects, which may be only a part of the balance.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    label, kind AS movement, detail AS movement_label, change
FROM topic_lines WHERE topic = 'construction_movements';

CREATE OR REPLACE VIEW revenue AS -- Revenue and its cost, from the main business and the rest.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, revenue, cost
FROM topic_lines WHERE topic = 'revenue';

CREATE OR REPLACE VIEW revenue_by_segment AS -- Revenue and its cost by reportable segment. Eliminations are a negative line.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, revenue, cost
FROM topic_lines WHERE topic = 'revenue_by_segment';

CREATE OR REPLACE VIEW revenue_by_industry AS -- Revenue and its cost by industry.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, revenue, cost
FROM topic_lines WHERE topic = 'revenue_by_industry';

CREATE OR REPLACE VIEW revenue_by_product AS -- Revenue and its cost by product.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, revenue, cost
FROM topic_lines WHERE topic = 'revenue_by_product';

CREATE OR REPLACE VIEW revenue_by_region AS -- Revenue and its cost by region.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, revenue, cost
FROM topic_lines WHERE topic = 'revenue_by_region';

CREATE OR REPLACE VIEW selling_expenses AS -- Selling expenses by nature.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS nature, label, amount
FROM topic_lines WHERE topic = 'selling_expenses';

CREATE OR REPLACE VIEW administrative_expenses AS -- Administrative expenses, or a bank's operating and administrative expenses, by nature.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS nature, label, amount
FROM topic_lines WHERE topic = 'administrative_expenses';

CREATE OR REPLACE VIEW research_expenses AS -- Research and development expenses by nature.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS nature, label, amount
FROM topic_lines WHERE topic = 'research_expenses';

CREATE OR REPLACE VIEW finance_expenses AS -- Net finance expenses by nature. Income is negative.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS nature, label, amount
FROM topic_lines WHERE topic = 'finance_expenses';

CREATE OR REPLACE VIEW research_spending AS -- Research and development spending, capitalised and expensed.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    spending, capitalised, expensed
FROM topic_lines WHERE topic = 'research_spending';

CREATE OR REPLACE VIEW government_grants AS -- Government grants taken to profit or loss.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, amount
FROM topic_lines WHERE topic = 'government_grants';

CREATE OR REPLACE VIEW related_party_purchases AS -- Goods and services bought from related parties.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    label AS party, detail, amount
FROM topic_lines WHERE topic = 'related_party_purchases';

CREATE OR REPLACE VIEW related_party_sales AS -- Goods and services sold to related parties.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    label AS party, detail, amount
FROM topic_lines WHERE topic = 'related_party_sales';

CREATE OR REPLACE VIEW related_party_other_transactions AS -- Leases, asset transfers, management pay and other dealings with related parties. Sum one category at a time.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label AS party, detail, amount
FROM topic_lines WHERE topic = 'related_party_other_transactions';

CREATE OR REPLACE VIEW cash_flow_supplement AS -- The reconciliation of net profit to operating cash flow, which its lines add up to.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, amount
FROM topic_lines WHERE topic = 'cash_flow_supplement';

CREATE OR REPLACE VIEW non_recurring_items AS -- Non-recurring gains and losses. Tax and minorities are deducted, so the sum is the net effect on the parent.
SELECT
    report_id, company_id, company_code, scope, period_start, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, amount
FROM topic_lines WHERE topic = 'non_recurring_items';

COMMENT ON COLUMN inventory_movements.movement IS 'Standard name of the movement, such as charge, reversals, write_offs, purchases or disposals';
COMMENT ON COLUMN inventory_movements.movement_label IS 'The movement, as printed';
