-- Which statement lines did a later report revise by over 1%, and where are both figures printed?
SELECT
    s.company_id, s.period_end, s.name AS concept, s.original_value, s.restated_value,
    original.file_name AS original_file, s.original_page, later.file_name AS restating_file, s.restated_page
FROM restatements s
JOIN reports original ON original.report_id = s.original_report_id
JOIN reports later ON later.report_id = s.report_id
WHERE s.scope = 'consolidated' AND s.topic IN ('balance_sheet', 'income_statement', 'cash_flow')
    AND abs(s.difference) > 0.01 * abs(s.original_value)
ORDER BY s.company_id, s.period_end DESC, abs(s.difference) DESC;
