CREATE TABLE IF NOT EXISTS schema_info ( -- One row: how this warehouse is built.
    schema_version INTEGER NOT NULL, -- The number of the last migration applied
    views_digest VARCHAR NOT NULL -- Digest of the view definitions in force
);

INSERT INTO schema_info SELECT 0, '' WHERE NOT EXISTS (FROM schema_info);
