-- The new columns are null for a report that an earlier version read, until `finnote rebuild` reads it again.

ALTER TABLE stored_reports ADD COLUMN short_names VARCHAR[];
ALTER TABLE stored_reports ADD COLUMN tickers VARCHAR[];
ALTER TABLE stored_reports ADD COLUMN is_amended BOOLEAN;
ALTER TABLE stored_reports ADD COLUMN dollar VARCHAR;
ALTER TABLE stored_reports ADD COLUMN scale INTEGER;
ALTER TABLE stored_reports ADD COLUMN chosen_at TIMESTAMP;

COMMENT ON COLUMN stored_reports.short_names IS 'The short names that the report gives its company';
COMMENT ON COLUMN stored_reports.tickers IS 'Every stock code and trading symbol that the report gives as its company''s';
COMMENT ON COLUMN stored_reports.is_amended IS 'The report says that it corrects an earlier filing';
COMMENT ON COLUMN stored_reports.dollar IS 'The currency of a bare $ in this report';
COMMENT ON COLUMN stored_reports.scale IS 'The scale of the primary statements, as a power of ten: 3 for thousands';
COMMENT ON COLUMN stored_reports.chosen_at IS 'When a reviewer chose this file as primary, in UTC';
COMMENT ON COLUMN stored_reports.market IS 'cn, hk, tw, us, ca, au, jp, uk or eu';
COMMENT ON COLUMN blocked_reports.reason IS 'What is in dispute, and the expectations that the report failed';

ALTER TABLE stored_facts ADD COLUMN scale INTEGER;
ALTER TABLE stored_facts ADD COLUMN currency_source VARCHAR;
ALTER TABLE stored_facts ADD COLUMN period_source VARCHAR;
ALTER TABLE stored_facts ADD COLUMN scope_source VARCHAR;

COMMENT ON COLUMN stored_facts.scale IS 'The power of ten by which the printed figure is multiplied: 4 for 万元';
COMMENT ON COLUMN stored_facts.unit_source IS 'Where the scale comes from, such as cell, column, row, caption, foot, running_head, general, default or reviewer';
COMMENT ON COLUMN stored_facts.currency_source IS 'Where the currency comes from, such as cell, column, caption or reviewer';
COMMENT ON COLUMN stored_facts.period_source IS 'Where the period comes from, such as column, row, caption or reviewer';
COMMENT ON COLUMN stored_facts.scope_source IS 'Where the scope comes from, such as column, chapter or reviewer';
COMMENT ON COLUMN stored_facts.check_status IS 'passed (in a sum that held, and none that failed), unchecked, accepted (by a reviewer), or failed (quarantined, or blamed by a failed sum and published because a suite allows it)';
COMMENT ON COLUMN checks.status IS 'passed if the sum holds within rounding and meets the sums suite, or else failed';

CREATE TABLE profile_evidence ( -- The words that speak for each report's company, calendar, currency and scale, those that were outweighed too.
    report_id VARCHAR NOT NULL,
    field VARCHAR NOT NULL, -- What the words bear on, such as company_code, period_end or currency
    value VARCHAR NOT NULL, -- The value that they speak for
    place VARCHAR NOT NULL, -- statement, auditor, policy, running_head, cover, text, supplied or reviewer
    page INTEGER,
    words VARCHAR NOT NULL, -- The words as printed
    weight DOUBLE NOT NULL -- How much they count against other words on the same field
);
