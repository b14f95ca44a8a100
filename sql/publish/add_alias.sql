-- The alias takes the place of an earlier one of that name, and whatever stood for it now stands for the company too.
DELETE FROM companies WHERE added_by <> 'finnote' AND alias_key(alias) = alias_key($alias) AND company_id <> $company_id;

UPDATE companies SET company_id = $company_id WHERE added_by <> 'finnote' AND company_id = $alias;

INSERT INTO companies (company_id, alias)
SELECT $company_id, $alias WHERE NOT EXISTS (FROM companies WHERE added_by <> 'finnote' AND alias_key(alias) = alias_key($alias));
