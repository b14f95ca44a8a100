"""The vocabulary, and the one reader each of numbers, units, dates, periods and headings."""
