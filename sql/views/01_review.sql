CREATE OR REPLACE VIEW review_causes AS -- What needs a person, one row for each cause. review_queue has its numbers and remarks.
SELECT * FROM stored_causes
UNION ALL
SELECT report_id, report_id, 'blocked', reason, NULL, [], 0, [], 0 FROM blocked_reports
UNION ALL -- of a report that an earlier version read, each table counts as one cause
SELECT
    coalesce(table_id, item_id), report_id, arg_min(code, item_id), arg_min(message, item_id), min(page),
    list_distinct(list(table_id)), (count(*) FILTER (item_id = fact_id))::INTEGER, [], 0
FROM review_queue WHERE cause_id IS NULL GROUP BY 1, 2;
