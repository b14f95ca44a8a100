-- A name stands for the code that is printed with it. A name that is never printed with a code stands for itself.
DELETE FROM companies WHERE added_by = 'finnote';

INSERT INTO companies (company_id, alias, added_by)
SELECT DISTINCT company_code, company_code, 'finnote' FROM stored_reports WHERE company_code IS NOT NULL
UNION
SELECT coalesce(min(company_code), min(company_name)), min(company_name), 'finnote'
FROM stored_reports WHERE company_name IS NOT NULL GROUP BY alias_key(company_name);

-- An alias of a company that was known only by its name follows it once a report prints its code.
UPDATE companies SET company_id = coalesce(
    (SELECT min(company_id) FROM companies onward WHERE added_by <> 'finnote' AND alias = named.company_id
        AND alias_key(onward.company_id) <> alias_key(named.alias)),
    named.company_id
)
FROM companies named
WHERE companies.added_by <> 'finnote' AND named.added_by = 'finnote'
    AND alias_key(named.alias) = alias_key(companies.company_id) AND named.company_id <> companies.company_id;
