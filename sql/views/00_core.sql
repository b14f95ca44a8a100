-- company_id and is_primary are worked out when they are read, so that a new alias takes effect at once.

CREATE OR REPLACE MACRO alias_key(alias) AS regexp_replace(lower(alias), '[\s.,()（）　]', '', 'g');

CREATE OR REPLACE VIEW reports AS -- One row for each published file.
WITH derived AS (
    SELECT alias_key(alias) AS alias, min(company_id) AS company_id FROM companies WHERE added_by = 'finnote' GROUP BY 1
), by_id AS (
    SELECT alias_key(alias) AS alias, min(company_id) AS company_id FROM companies WHERE added_by <> 'finnote' GROUP BY 1
), by_name AS ( -- spelled out again: DuckDB 1.4 and 1.5 fail on a CTE that is used twice inside another such
    SELECT alias_key(alias) AS alias, min(company_id) AS company_id FROM companies WHERE added_by <> 'finnote' GROUP BY 1
), named AS (
    SELECT r.*, coalesce(r.company_code, derived.company_id, r.report_id) AS own_id
    FROM stored_reports r LEFT JOIN derived ON derived.alias = alias_key(r.company_name)
), resolved AS (
    SELECT named.* EXCLUDE (own_id), coalesce(by_id.company_id, by_name.company_id, own_id) AS company_id
    FROM named
    LEFT JOIN by_id ON by_id.alias = alias_key(own_id)
    LEFT JOIN by_name ON by_name.alias = alias_key(company_name)
), counted AS ( -- quarantined facts count, so that rejecting a number never hands the period to another file
    SELECT *, facts_published + facts_quarantined AS facts_read FROM resolved
), sized AS (
    SELECT
        *,
        2 * facts_read < max(facts_read) OVER (PARTITION BY company_id, period_end) AS is_excerpt,
        -- An amendment may give only the pages that changed.
        facts_read >= 0.9 * max(facts_read) OVER edition OR pages >= 0.9 * max(pages) OVER edition AS is_whole
    FROM counted
    WINDOW edition AS (PARTITION BY company_id, period_end, report_type, language)
)
SELECT
    report_id, file_name, sha256, company_id, company_code, company_name, market, report_type, language,
    period_start, period_end, currency, decimal_comma, pages,
    row_number() OVER (
        PARTITION BY company_id, period_end
        ORDER BY
            chosen_at DESC NULLS LAST,
            is_excerpt,
            report_type NOT IN ('annual', 'interim', 'quarterly'),
            coalesce(market IN ('cn', 'hk', 'tw') AND language = 'en', false),
            coalesce(is_amended AND is_whole, false) DESC,
            facts_read DESC,
            pages DESC,
            report_id
    ) = 1 AS is_primary,
    unread_pages, facts_published, facts_checked, facts_quarantined, registered_at,
    short_names, tickers, is_amended, dollar, scale, chosen_at
FROM sized;

COMMENT ON COLUMN reports.is_primary IS 'The one file that speaks for its company and period: a reviewer''s choice, or else a whole report before an excerpt, a periodic report before an audit report or prospectus, a Chinese edition before the English, an amended filing before the first, then the one with most facts';

CREATE OR REPLACE VIEW facts AS -- Every published number: what it means, where it is printed, and whether a sum vouches for it.
SELECT f.fact_id, f.report_id, r.company_id, r.company_code, f.* EXCLUDE (fact_id, report_id, reason)
FROM stored_facts f JOIN reports r ON r.report_id = f.report_id
WHERE f.reason IS NULL;

CREATE OR REPLACE VIEW quarantined_facts AS -- Numbers that are held back, each with its reason.
SELECT f.fact_id, f.report_id, r.company_id, r.company_code, f.* EXCLUDE (fact_id, report_id, reason), f.reason
FROM stored_facts f JOIN reports r ON r.report_id = f.report_id
WHERE f.reason IS NOT NULL;
