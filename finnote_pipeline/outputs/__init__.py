"""Ways out of the warehouse: exports, a fact on its page, and the HTML report."""
