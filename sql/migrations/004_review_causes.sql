CREATE TABLE stored_causes ( -- The review queue by cause, as the records hold it. Query the view review_causes.
    cause_id VARCHAR NOT NULL, -- Identifies a cause; finnote review takes it
    report_id VARCHAR NOT NULL,
    code VARCHAR NOT NULL, -- The kind of cause, such as failed_sum, doubtful_fact or blocked
    message VARCHAR NOT NULL, -- What is in doubt, at its first place
    page INTEGER,
    table_ids VARCHAR[] NOT NULL, -- The tables in which it shows
    numbers INTEGER NOT NULL, -- Facts that are quarantined for it
    topics VARCHAR[] NOT NULL, -- The standard topics that lack figures for it
    figures_withheld INTEGER NOT NULL -- How many figures it keeps out of the standard views
);

ALTER TABLE review_queue ADD COLUMN cause_id VARCHAR;
ALTER TABLE stored_breakdowns ADD COLUMN table_id VARCHAR;

COMMENT ON COLUMN review_queue.cause_id IS 'Its row of review_causes; null until a report of an earlier version is read again';
COMMENT ON COLUMN stored_facts.evidence IS 'The sentence of a prose amount, how OCR read the cell again, and who accepted or corrected it and why';
