-- A view for each topic of balances. Each holds leaves only, so a plain sum() is right.

CREATE OR REPLACE VIEW cash AS -- Cash at bank and in hand (货币资金), by kind.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, amount
FROM topic_lines WHERE topic = 'cash';

CREATE OR REPLACE VIEW cash_not_equivalents AS -- The part of cash that the cash-flow statement leaves out of cash and cash equivalents.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label, amount
FROM topic_lines WHERE topic = 'cash_not_equivalents';

CREATE OR REPLACE VIEW restricted_cash AS -- Cash whose use is restricted, where the cash note has a table of it.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label, amount
FROM topic_lines WHERE topic = 'restricted_cash';

CREATE OR REPLACE VIEW restricted_assets AS -- Carrying amount of assets that are pledged, frozen or otherwise restricted.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, amount
FROM topic_lines WHERE topic = 'restricted_assets';

CREATE OR REPLACE VIEW receivables_ageing AS -- Gross accounts receivable by age: the whole balance, never one portfolio or days overdue.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    from_months, to_months, label, gross
FROM topic_lines WHERE topic = 'receivables_ageing';

CREATE OR REPLACE VIEW receivables_overdue AS -- Gross accounts receivable by time overdue, where a report gives that for the whole balance.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label, gross
FROM topic_lines WHERE topic = 'receivables_overdue';

CREATE OR REPLACE VIEW receivables_allowance AS -- Accounts receivable and their bad-debt provision, by how it is assessed.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS provision_method, label, gross, provision, carrying_amount
FROM topic_lines WHERE topic = 'receivables_allowance';

CREATE OR REPLACE VIEW largest_debtors AS -- The five largest balances of accounts receivable, from a table or a sentence.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name = 'largest_five' AS is_combined, label, gross, provision
FROM topic_lines WHERE topic = 'largest_debtors';

CREATE OR REPLACE VIEW other_receivables AS -- Other receivables by nature, without interest and dividends receivable.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS nature, label, gross
FROM topic_lines WHERE topic = 'other_receivables';

CREATE OR REPLACE VIEW other_receivables_ageing AS -- Gross other receivables by age.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    from_months, to_months, label, gross
FROM topic_lines WHERE topic = 'other_receivables_ageing';

CREATE OR REPLACE VIEW prepayments AS -- Prepayments by age.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    from_months, to_months, label, gross
FROM topic_lines WHERE topic = 'prepayments';

CREATE OR REPLACE VIEW inventory AS -- Inventory and its write-down provision, by category.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, gross, provision, carrying_amount
FROM topic_lines WHERE topic = 'inventory';

CREATE OR REPLACE VIEW long_term_investments AS -- Long-term equity investments by investee.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, carrying_amount
FROM topic_lines WHERE topic = 'long_term_investments';

CREATE OR REPLACE VIEW fixed_assets AS -- Property, plant and equipment by class, without assets awaiting disposal (固定资产清理).
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS asset_class, label, cost, accumulated_depreciation, impairment, carrying_amount
FROM topic_lines WHERE topic = 'fixed_assets';

CREATE OR REPLACE VIEW construction_in_progress AS -- Construction in progress by project, without construction materials (工程物资).
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label, gross, impairment, carrying_amount
FROM topic_lines WHERE topic = 'construction_in_progress';

CREATE OR REPLACE VIEW intangible_assets AS -- Intangible assets by class.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS asset_class, label, cost, accumulated_depreciation AS accumulated_amortisation, impairment, carrying_amount
FROM topic_lines WHERE topic = 'intangible_assets';

CREATE OR REPLACE VIEW goodwill AS -- Goodwill by the unit that gave rise to it.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label, gross, impairment, carrying_amount
FROM topic_lines WHERE topic = 'goodwill';

CREATE OR REPLACE VIEW deferred_tax_assets AS -- Deferred tax assets by source, before they are offset against liabilities.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, temporary_difference, amount
FROM topic_lines WHERE topic = 'deferred_tax_assets';

CREATE OR REPLACE VIEW deferred_tax_liabilities AS -- Deferred tax liabilities by source, before they are offset against assets.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, temporary_difference, amount
FROM topic_lines WHERE topic = 'deferred_tax_liabilities';

CREATE OR REPLACE VIEW short_term_borrowings AS -- Short-term borrowings by security.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS security, label, amount
FROM topic_lines WHERE topic = 'short_term_borrowings';

CREATE OR REPLACE VIEW long_term_borrowings AS -- Long-term borrowings by security. Where the note deducts the current part, that is a negative line.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS security, label, amount
FROM topic_lines WHERE topic = 'long_term_borrowings';

CREATE OR REPLACE VIEW deferred_grants AS -- Government grants carried as liabilities.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label, amount
FROM topic_lines WHERE topic = 'deferred_grants';

CREATE OR REPLACE VIEW related_party_receivables AS -- Gross balances due from related parties.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label AS party, name AS concept, detail, amount
FROM topic_lines WHERE topic = 'related_party_receivables';

CREATE OR REPLACE VIEW related_party_payables AS -- Balances due to related parties.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label AS party, name AS concept, detail, amount
FROM topic_lines WHERE topic = 'related_party_payables';

CREATE OR REPLACE VIEW guarantees AS -- Guarantees outstanding for third parties and for subsidiaries. On the mainland from the directors' report, elsewhere from the notes.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    name AS category, label, amount
FROM topic_lines WHERE topic = 'guarantees';

CREATE OR REPLACE VIEW guarantees_given AS -- Guarantees given for related parties, as the notes list them.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label AS party, kind = 'released' AS is_released, amount
FROM topic_lines WHERE topic = 'guarantees_given';

CREATE OR REPLACE VIEW guarantees_received AS -- Guarantees received from related parties.
SELECT
    report_id, company_id, company_code, scope, period_end, is_comparative, unit, page, fact_ids, line,
    label AS party, kind = 'released' AS is_released, amount
FROM topic_lines WHERE topic = 'guarantees_received';

COMMENT ON COLUMN inventory.category IS 'Standard name of the line, such as raw_materials; other where the vocabulary has none for its label';
COMMENT ON COLUMN fixed_assets.asset_class IS 'Standard class, such as buildings, machinery or land_use_rights; other where the vocabulary has none';
COMMENT ON COLUMN receivables_allowance.provision_method IS 'individual, portfolio or other';
COMMENT ON COLUMN largest_debtors.is_combined IS 'The line is the five together, because the report names none';
COMMENT ON COLUMN other_receivables.nature IS 'Standard name of the line, such as deposits or staff_costs; other where the vocabulary has none';
COMMENT ON COLUMN intangible_assets.accumulated_amortisation IS 'Amortisation to date, positive';
COMMENT ON COLUMN short_term_borrowings.security IS 'unsecured, guaranteed, mortgaged, pledged, mixed, discounted_bills, accrued_interest, current_portion or other';
COMMENT ON COLUMN related_party_receivables.party IS 'The related party, as printed';
COMMENT ON COLUMN guarantees_given.is_released IS 'The guarantee has been performed or has lapsed; null if the table does not say';
