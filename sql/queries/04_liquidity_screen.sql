-- Whose unrestricted cash does not cover the debt that falls due within a year, at their latest balance date?
SELECT company_id, period_end, unrestricted_cash_to_short_term_debt
FROM metrics
QUALIFY period_end = max(period_end) OVER (PARTITION BY company_id) AND unrestricted_cash_to_short_term_debt < 1
ORDER BY unrestricted_cash_to_short_term_debt;
