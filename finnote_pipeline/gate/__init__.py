"""The gate: expectation suites decide which sums fail, which facts are held back, and whether a report is blocked."""
