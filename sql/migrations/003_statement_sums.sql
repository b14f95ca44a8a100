-- The new columns are null for a report that an earlier version read, until `finnote rebuild` reads it again.

ALTER TABLE stored_figures ADD COLUMN total_line INTEGER;
ALTER TABLE stored_figures ADD COLUMN weight TINYINT;
ALTER TABLE stored_figures ADD COLUMN is_derived BOOLEAN;

COMMENT ON COLUMN stored_figures.total_line IS 'For a statement''s line, the line of the printed total that it adds into';
COMMENT ON COLUMN stored_figures.weight IS '1 or -1: the lines of one total_line, each times its weight, add up to that total';
COMMENT ON COLUMN stored_figures.is_derived IS 'The statement has no one line for this concept, and it is taken or added up from others';
