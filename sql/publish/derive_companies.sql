-- A name stands for the code that is printed with it. A name that is never printed with a code stands for itself.
DELETE FROM companies WHERE added_by = 'finnote';

INSERT INTO companies (company_id, alias, added_by)
SELECT DISTINCT company_code, company_code, 'finnote' FROM stored_reports WHERE company_code IS NOT NULL
UNION
SELECT coalesce(min(company_code), min(company_name)), min(company_name), 'finnote'
FROM stored_reports WHERE company_name IS NOT NULL GROUP BY alias_key(company_name);
