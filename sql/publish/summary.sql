-- The warehouse in one row. torn_reports counts reports whose facts are not all there, and must be 0.
SELECT
    count(*) AS reports,
    count(DISTINCT company_id) AS companies,
    (SELECT count(*) FROM blocked_reports) AS blocked_reports,
    coalesce(sum(facts_published), 0) AS facts_published,
    coalesce(sum(facts_checked), 0) AS facts_checked,
    coalesce(sum(facts_quarantined), 0) AS facts_quarantined,
    count(*) FILTER (stored IS DISTINCT FROM nullif(facts_published + facts_quarantined, 0)) AS torn_reports
FROM reports
FULL JOIN (SELECT report_id, count(*) AS stored FROM stored_facts GROUP BY report_id) USING (report_id);
