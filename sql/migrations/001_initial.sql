-- A comment that ends the line of a relation or a column becomes its COMMENT in the warehouse.
-- Every table with a report_id is loaded from the Parquet file of the same name in the report's record.

CREATE TABLE stored_reports ( -- Published reports as their records hold them. Query the view reports.
    report_id VARCHAR NOT NULL, -- The first 16 digits of the file's SHA-256
    file_name VARCHAR NOT NULL, -- The name under which these bytes were first ingested
    sha256 VARCHAR NOT NULL, -- Digest of the file
    company_code VARCHAR, -- Stock code, such as 00700; null if not printed
    company_name VARCHAR, -- As the report prints it
    market VARCHAR, -- cn, hk, us, uk or eu
    report_type VARCHAR NOT NULL, -- annual, interim, quarterly, audit, prospectus or other
    language VARCHAR NOT NULL, -- zh, zh-Hant, en, de or bilingual
    period_start DATE, -- First day of the period that the report covers
    period_end DATE, -- Last day of the period that the report covers
    currency VARCHAR, -- Presentation currency
    decimal_comma BOOLEAN NOT NULL, -- The report prints 1.234,56 for 1,234.56
    pages INTEGER NOT NULL, -- Pages in the file
    unread_pages INTEGER[] NOT NULL, -- Pages that could not be read; review_queue says why
    facts_published INTEGER NOT NULL, -- Rows in facts
    facts_checked INTEGER NOT NULL, -- Rows in facts whose check_status is passed
    facts_quarantined INTEGER NOT NULL, -- Rows in quarantined_facts
    registered_at TIMESTAMP NOT NULL, -- When the file was first ingested, in UTC
    record VARCHAR NOT NULL -- The folder under the store's records/ that these rows were loaded from
);

CREATE TABLE blocked_reports ( -- Reports that the gate found unsound as a whole. None of their facts is published.
    report_id VARCHAR NOT NULL,
    file_name VARCHAR NOT NULL,
    reason VARCHAR NOT NULL, -- The expectations that the report failed
    record VARCHAR NOT NULL
);

CREATE TABLE stored_facts ( -- Facts as the records hold them. Query the views facts and quarantined_facts.
    fact_id VARCHAR NOT NULL, -- Identifies a fact; stable across reruns
    report_id VARCHAR NOT NULL,
    table_id VARCHAR NOT NULL, -- Identifies a table; one that crosses pages has one id
    row_index INTEGER NOT NULL, -- Row in the table, from 0
    column_index INTEGER NOT NULL, -- Column in the table, from 0
    source VARCHAR NOT NULL, -- table or prose
    note VARCHAR, -- Title of the numbered note or the statement, as printed, without numbering
    topic VARCHAR, -- The note's standard name, where known
    scope VARCHAR NOT NULL, -- consolidated, parent, or other_entity (a subsidiary's, associate's or acquiree's own figures)
    row_path VARCHAR[] NOT NULL, -- Row labels, outermost first, as printed
    column_path VARCHAR[] NOT NULL, -- Column headers, outermost first, as printed
    period_type VARCHAR NOT NULL, -- instant or duration
    period_start DATE, -- First day of a duration
    period_end DATE, -- The date of an instant or the last day of a duration; an opening balance belongs to the day before
    value DECIMAL(38, 10), -- In base units, signed as printed; 5.11% is 0.0511
    unit VARCHAR NOT NULL, -- An ISO currency, ratio, shares, CNY/share and the like, or other
    unit_source VARCHAR NOT NULL, -- Where the unit is printed: cell, column, row, caption, foot, running_head, general or default
    decimals INTEGER NOT NULL, -- Accuracy as in XBRL: whole thousands are -3
    raw_text VARCHAR NOT NULL, -- The text as printed
    is_total BOOLEAN NOT NULL, -- A total or subtotal, which a sum must leave out
    is_comparative BOOLEAN NOT NULL, -- An earlier period's figure
    duplicate_of VARCHAR, -- For the second language's copy of an amount, the fact_id of the first
    footnote_to VARCHAR, -- For an amount in a footnote, the cell that bears its mark, named as its fact would be
    evidence VARCHAR, -- The sentence of a prose amount, or how OCR read the cell again
    check_status VARCHAR NOT NULL, -- passed (in a sum that held, and none that failed), unchecked, or accepted (by a reviewer); failed only in quarantine
    confidence DOUBLE NOT NULL, -- From 0 to 1: how sure the reading of the text and the grid is
    page INTEGER NOT NULL, -- Page of the file, from 1
    x0 DOUBLE NOT NULL, -- Left edge, in points from the top left of the page as a viewer shows it
    y0 DOUBLE NOT NULL, -- Top edge
    x1 DOUBLE NOT NULL, -- Right edge
    y1 DOUBLE NOT NULL, -- Bottom edge
    reason VARCHAR -- Why the fact is quarantined
);

CREATE TABLE tables ( -- Every table found, text tables too. cells holds its grid.
    table_id VARCHAR NOT NULL,
    report_id VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    method VARCHAR NOT NULL, -- How its grid was found: ruled, aligned, model, template or prose
    note VARCHAR,
    statement VARCHAR, -- For a primary statement: balance_sheet, income_statement, cash_flow or equity
    scope VARCHAR NOT NULL,
    headings VARCHAR[] NOT NULL, -- The headings above it, outermost first
    caption VARCHAR[] NOT NULL, -- The lines just above it
    row_count INTEGER NOT NULL, -- Rows, headers included
    column_count INTEGER NOT NULL, -- Columns, labels included
    header_rows INTEGER NOT NULL, -- How many of the first rows are headers
    first_page INTEGER, -- Page of the file on which it begins
    last_page INTEGER, -- Page of the file on which it ends
    confidence DOUBLE NOT NULL
);

CREATE TABLE cells ( -- The cells of every table, as printed. Empty cells may be left out.
    table_id VARCHAR NOT NULL,
    report_id VARCHAR NOT NULL,
    row_index INTEGER NOT NULL,
    column_index INTEGER NOT NULL,
    row_span INTEGER NOT NULL, -- Rows that the cell covers
    column_span INTEGER NOT NULL, -- Columns that the cell covers
    text VARCHAR NOT NULL, -- As printed, with a line feed between its lines
    indent DOUBLE NOT NULL, -- From the column's left edge to the first character, in ems
    is_bold BOOLEAN NOT NULL, -- Printed in a bold font
    confidence DOUBLE NOT NULL,
    page INTEGER NOT NULL,
    x0 DOUBLE NOT NULL,
    y0 DOUBLE NOT NULL,
    x1 DOUBLE NOT NULL,
    y1 DOUBLE NOT NULL
);

CREATE TABLE checks ( -- Each sum that a report implies, and whether it held.
    check_id VARCHAR NOT NULL, -- Identifies a sum; stable across reruns
    report_id VARCHAR NOT NULL,
    table_id VARCHAR NOT NULL,
    kind VARCHAR NOT NULL, -- column_total, row_total, roll_forward, net_of_allowance, identity, tie_out and so on
    label VARCHAR NOT NULL, -- Names the sum for a person
    page INTEGER NOT NULL,
    total_fact_id VARCHAR, -- The printed total; null where it is a dash
    addend_fact_ids VARCHAR[] NOT NULL, -- The facts that should add up to the total
    addend_signs TINYINT[] NOT NULL, -- 1 or -1 for each of addend_fact_ids
    expected DECIMAL(38, 10), -- The signed sum of the addends
    printed DECIMAL(38, 10), -- The total as printed
    tolerance DECIMAL(38, 10), -- Half a unit of the last printed digit for each number involved
    is_advisory BOOLEAN NOT NULL, -- The figures may rightly differ: it vouches for nothing, and a failure only goes to review
    status VARCHAR NOT NULL -- passed or failed, as the expectation suite decided
);

CREATE TABLE review_queue ( -- What needs a person: quarantined facts, advisory sums that differ, unread pages and other doubts.
    item_id VARCHAR NOT NULL, -- Identifies the item; for a quarantined fact, its fact_id
    report_id VARCHAR NOT NULL,
    code VARCHAR NOT NULL, -- The kind of item, such as failed_sum or unread_page
    message VARCHAR NOT NULL, -- What is in doubt
    page INTEGER,
    table_id VARCHAR,
    fact_id VARCHAR,
    check_id VARCHAR
);

CREATE TABLE companies ( -- The codes and names by which each company is known. Add a row to join a renamed or dual-listed company to another.
    company_id VARCHAR NOT NULL, -- Identifies a company: its stock code, or else its name
    alias VARCHAR NOT NULL, -- A stock code or a name that stands for company_id
    added_by VARCHAR NOT NULL DEFAULT 'user' -- user, or finnote for rows that each publication derives anew from the reports
);

CREATE TABLE stored_breakdowns ( -- What became of each topic, scope and period of a report. Query the view coverage.
    report_id VARCHAR NOT NULL,
    breakdown INTEGER NOT NULL, -- Numbers the breakdowns of one report
    topic VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    period_start DATE,
    period_end DATE,
    status VARCHAR NOT NULL,
    ties BOOLEAN, -- Whether its tie-out held; null where it has none
    page INTEGER
);

CREATE TABLE stored_figures ( -- Each measure of each line of a breakdown. Query the topic's own view.
    report_id VARCHAR NOT NULL,
    breakdown INTEGER NOT NULL,
    topic VARCHAR NOT NULL,
    line INTEGER NOT NULL, -- The line's place in its breakdown, from 0
    name VARCHAR, -- The line's standard name; other where the vocabulary has none for its label
    label VARCHAR, -- The line's label, as printed
    kind VARCHAR, -- A second standard name, such as the kind of movement
    detail VARCHAR, -- A second label, as printed
    from_months INTEGER, -- Age at which the bucket begins
    to_months INTEGER, -- Age at which the bucket ends; null if it is open-ended
    measure VARCHAR NOT NULL, -- The column of the topic's view that the figure fills
    value DECIMAL(38, 10),
    tolerance DECIMAL(38, 10),
    unit VARCHAR,
    page INTEGER,
    fact_ids VARCHAR[] NOT NULL -- The published facts that the figures come from
);
