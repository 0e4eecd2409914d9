-- docs/collections.md describes these tables for users. A change needs a new VERSION in database.py, and a migration.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE documents (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    lang TEXT NOT NULL,
    date TEXT,  -- 2024, 2024-03 or 2024-03-31
    title TEXT,
    source TEXT UNIQUE,  -- what tells it from other documents, if it came with no id
    digest BLOB NOT NULL,
    linked_with TEXT NOT NULL
);
CREATE INDEX documents_by_date ON documents (date);

-- Apart, so that counting documents reads none of this. A row's rowid is its document's key.
CREATE VIRTUAL TABLE texts USING fts5 (
    title, text, fields UNINDEXED, given UNINDEXED, tokenize = 'unicode61 remove_diacritics 2'
);

-- A row stays when its mentions are gone, so that its id is never someone else's.
CREATE TABLE entities (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    type TEXT,
    unknown INTEGER NOT NULL,
    mentions INTEGER NOT NULL DEFAULT 0,  -- without demonyms, as is the next
    documents INTEGER NOT NULL DEFAULT 0,
    demonyms INTEGER NOT NULL DEFAULT 0,
    description TEXT,
    url TEXT,
    qid TEXT,
    lat REAL,
    lon REAL,
    region TEXT,
    country TEXT,
    ids TEXT NOT NULL DEFAULT '[]',
    kb_type TEXT,
    linked_with TEXT
);
CREATE INDEX entities_by_documents ON entities (type, documents, mentions);
CREATE TABLE entity_ids (id TEXT, entity INTEGER, PRIMARY KEY (id, entity)) WITHOUT ROWID;
CREATE VIRTUAL TABLE entity_words USING fts5 (words, tokenize = 'unicode61 remove_diacritics 2');

CREATE TABLE mentions (
    document INTEGER,
    number INTEGER,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    text TEXT NOT NULL,
    entity INTEGER NOT NULL,
    type TEXT NOT NULL,
    demonym INTEGER NOT NULL,
    confidence REAL NOT NULL,
    page INTEGER,
    time TEXT,
    correction INTEGER,
    typed INTEGER NOT NULL,  -- a correction gave it its type
    PRIMARY KEY (document, number)
) WITHOUT ROWID;
-- The bound is DOUBTFUL, in mentions.py.
CREATE INDEX mentions_in_doubt ON mentions (entity, confidence, text) WHERE confidence < 0.8;

-- The linker's own answers for the documents that corrections changed, so that those can be undone.
CREATE TABLE uncorrected (
    document INTEGER,
    number INTEGER,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    text TEXT NOT NULL,
    entity INTEGER NOT NULL,
    type TEXT NOT NULL,
    demonym INTEGER NOT NULL,
    confidence REAL NOT NULL,
    page INTEGER,
    time TEXT,
    folded TEXT NOT NULL,
    PRIMARY KEY (document, number)
) WITHOUT ROWID;
CREATE INDEX uncorrected_by_entity ON uncorrected (entity);
CREATE INDEX uncorrected_by_text ON uncorrected (folded);

-- The next two are sums of `mentions`.
CREATE TABLE appearances (
    document INTEGER,
    entity INTEGER,
    mentions INTEGER NOT NULL,  -- 0 where there are only demonyms
    PRIMARY KEY (document, entity)
) WITHOUT ROWID;
CREATE INDEX appearances_by_entity ON appearances (entity, document, mentions);

CREATE TABLE names (
    entity INTEGER,
    name TEXT,
    type TEXT,
    demonym INTEGER,
    folded TEXT NOT NULL,
    mentions INTEGER NOT NULL,
    doubt INTEGER NOT NULL,  -- the wrong answers to expect among the doubtful of those, in thousandths
    PRIMARY KEY (entity, name, type, demonym)
) WITHOUT ROWID;
CREATE INDEX names_by_text ON names (folded);
CREATE INDEX names_by_doubt ON names (doubt);

CREATE TABLE corrections (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    entity TEXT,
    document TEXT,
    start INTEGER,
    "end" INTEGER,
    type TEXT,
    label TEXT,
    description TEXT,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- What clustering knows of each unknown, and the keys by which a later name finds it.
CREATE TABLE profiles (entity INTEGER PRIMARY KEY, profile TEXT NOT NULL, keys TEXT NOT NULL, documents INTEGER NOT NULL);
CREATE TABLE profile_keys (key TEXT, documents INTEGER, entity INTEGER, PRIMARY KEY (key, documents, entity)) WITHOUT ROWID;

-- Unknowns that may be one.
CREATE TABLE suggestions (
    one INTEGER,
    other INTEGER,  -- the higher key
    probability REAL NOT NULL,
    worth REAL NOT NULL,  -- that, times the documents of the smaller
    dismissed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (one, other)
) WITHOUT ROWID;
CREATE INDEX suggestions_by_other ON suggestions (other);
CREATE INDEX suggestions_by_worth ON suggestions (worth) WHERE NOT dismissed;

CREATE VIEW linked AS
SELECT d.id AS document, d.date, m.start, m."end", m.text, e.id AS entity, e.name,
    CASE WHEN m.demonym OR m.typed THEN m.type ELSE e.type END AS type,
    e.unknown, m.demonym, m.confidence, m.page, m.time, m.correction
FROM mentions m JOIN documents d ON d.key = m.document JOIN entities e ON e.key = m.entity;
