-- One row per set of source files. It holds the latest choice of column roles.
CREATE TABLE cohorts (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    origin TEXT NOT NULL,
    digest TEXT NOT NULL,
    patients INTEGER NOT NULL,
    synthetic INTEGER NOT NULL,
    spec TEXT,
    table_file TEXT NOT NULL,
    description_file TEXT NOT NULL,
    UNIQUE (owner, origin)
);

CREATE TABLE sources (
    cohort_id TEXT NOT NULL REFERENCES cohorts ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    file TEXT NOT NULL,
    PRIMARY KEY (cohort_id, position)
);

CREATE TABLE last_opened (
    seat TEXT PRIMARY KEY,
    cohort_id TEXT NOT NULL REFERENCES cohorts ON DELETE CASCADE
);

CREATE TABLE remembered (
    cohort_id TEXT NOT NULL REFERENCES cohorts ON DELETE CASCADE,
    key TEXT NOT NULL,
    settings TEXT NOT NULL,
    PRIMARY KEY (cohort_id, key)
);

-- `file` holds the result, which only the method of `version` can read. `words` and `view_file` need no method.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    cohort_id TEXT REFERENCES cohorts ON DELETE CASCADE,
    digest TEXT NOT NULL,
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    settings TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('started', 'finished', 'failed', 'cancelled')),
    attempts INTEGER NOT NULL DEFAULT 1,
    message TEXT NOT NULL DEFAULT '',
    file TEXT,
    words TEXT NOT NULL DEFAULT '{}',
    view_file TEXT
);

CREATE TABLE links (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    cohort_id TEXT REFERENCES cohorts ON DELETE CASCADE,
    digest TEXT NOT NULL,
    file TEXT NOT NULL
);

CREATE TABLE models (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    digest TEXT NOT NULL,
    file TEXT NOT NULL,
    UNIQUE (owner, digest)
);

CREATE VIEW kept_files AS
    SELECT table_file AS file FROM cohorts
    UNION ALL SELECT description_file FROM cohorts
    UNION ALL SELECT file FROM sources
    UNION ALL SELECT file FROM runs
    UNION ALL SELECT view_file FROM runs
    UNION ALL SELECT file FROM links
    UNION ALL SELECT file FROM models;
