-- docs/collections.md describes these tables for users. A change needs a new VERSION in database.py, and a migration.
-- That drops what has changed, and runs this file again.

CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS documents (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    lang TEXT NOT NULL,
    date TEXT,  -- 2024, 2024-03 or 2024-03-31
    title TEXT,
    linked_with TEXT NOT NULL,
    -- The rest tell whether a document that is read is this one. See arrivals.py.
    kind TEXT NOT NULL,
    called TEXT,
    origin TEXT,
    digest BLOB NOT NULL,
    content BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS documents_by_date ON documents (date);
CREATE INDEX IF NOT EXISTS documents_by_digest ON documents (digest);
CREATE INDEX IF NOT EXISTS documents_by_content ON documents (content);
CREATE INDEX IF NOT EXISTS documents_by_name ON documents (called) WHERE called NOT NULL;
CREATE INDEX IF NOT EXISTS documents_by_name_and_content ON documents (called, content) WHERE called NOT NULL;
CREATE INDEX IF NOT EXISTS documents_by_origin ON documents (origin, called) WHERE called NOT NULL;
CREATE INDEX IF NOT EXISTS rows_by_origin ON documents (origin, content) WHERE called IS NULL;

-- The earlier versions of documents, so that an old file brings none back.
CREATE TABLE IF NOT EXISTS superseded (document INTEGER, digest BLOB, until REAL NOT NULL, PRIMARY KEY (document, digest)) WITHOUT ROWID;

-- Apart, so that counting documents reads none of this. A row's rowid is its document's key.
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5 (
    title, text, fields UNINDEXED, given UNINDEXED, tokenize = 'unicode61 remove_diacritics 2'
);

-- See sentences.py. `passage` is the hash of the one that starts here, and `date` is the document's.
CREATE TABLE IF NOT EXISTS sentences (
    document INTEGER,
    start INTEGER,
    "end" INTEGER NOT NULL,
    passage INTEGER,
    passage_end INTEGER,
    date TEXT NOT NULL,
    PRIMARY KEY (document, start)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS sentences_by_passage ON sentences (passage, date, document) WHERE passage NOT NULL;

-- What OCR read on each page of a file. See scans.py.
CREATE TABLE IF NOT EXISTS scans (sha256 TEXT, page INTEGER, lang TEXT NOT NULL, words BLOB NOT NULL, PRIMARY KEY (sha256, page));

-- A row stays when its mentions are gone, so that its id is never someone else's. Only removing.py deletes any.
CREATE TABLE IF NOT EXISTS entities (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    type TEXT,
    unknown INTEGER NOT NULL,
    mentions INTEGER NOT NULL DEFAULT 0,  -- without demonyms and repeats, as is the next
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
    linked_with TEXT,
    repeats INTEGER NOT NULL DEFAULT 0,
    kind TEXT,
    country_code TEXT,
    listed INTEGER NOT NULL DEFAULT 0,  -- by the user
    columns TEXT  -- its list's own, as JSON
);
CREATE INDEX IF NOT EXISTS entities_by_documents ON entities (type, documents, mentions);
CREATE INDEX IF NOT EXISTS entities_by_kind ON entities (kind, documents) WHERE kind NOT NULL;
CREATE INDEX IF NOT EXISTS entities_by_country ON entities (country_code, documents) WHERE country_code NOT NULL;
CREATE INDEX IF NOT EXISTS entries_by_documents ON entities (documents, mentions) WHERE listed;
-- Each item of `columns`, to filter by.
CREATE TABLE IF NOT EXISTS entry_cells (
    header TEXT,
    folded TEXT,
    entity INTEGER,
    cell TEXT NOT NULL,
    PRIMARY KEY (header, folded, entity)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS entity_ids (id TEXT, entity INTEGER, PRIMARY KEY (id, entity)) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS entity_words USING fts5 (words, tokenize = 'unicode61 remove_diacritics 2');

CREATE TABLE IF NOT EXISTS mentions (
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
    was_unknown INTEGER,  -- the entity that a link had before the KBs changed
    correction INTEGER,
    typed INTEGER,  -- the correction that gave it a type of its own
    natural_type TEXT,  -- where a correction changed that
    moved INTEGER NOT NULL,  -- by a correction, from another entity
    said TEXT NOT NULL,  -- the corrections that give its entity's type, label and description, as in "type:3 label:7"
    sentence INTEGER NOT NULL DEFAULT 0,  -- its start
    role TEXT,
    repeated INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (document, number)
) WITHOUT ROWID;
-- The bound is DOUBTFUL, in mentions.py.
CREATE INDEX IF NOT EXISTS mentions_in_doubt ON mentions (entity, confidence, text) WHERE confidence < 0.8;
CREATE INDEX IF NOT EXISTS mentions_by_role ON mentions (entity, role) WHERE role NOT NULL AND NOT repeated;
CREATE INDEX IF NOT EXISTS mentions_by_unknown ON mentions (was_unknown) WHERE was_unknown NOT NULL;

-- The linker's own answers for the documents that corrections changed, so that those can be undone.
CREATE TABLE IF NOT EXISTS uncorrected (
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
    was_unknown INTEGER,
    folded TEXT NOT NULL,
    PRIMARY KEY (document, number)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS uncorrected_by_entity ON uncorrected (entity);
CREATE INDEX IF NOT EXISTS uncorrected_by_text ON uncorrected (folded);
CREATE INDEX IF NOT EXISTS uncorrected_by_unknown ON uncorrected (was_unknown) WHERE was_unknown NOT NULL;

-- The next two are sums of `mentions`.
CREATE TABLE IF NOT EXISTS appearances (
    document INTEGER,
    entity INTEGER,
    mentions INTEGER NOT NULL,  -- 0 where there are only demonyms and repeats
    confidence REAL NOT NULL,  -- the highest of those
    PRIMARY KEY (document, entity)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS appearances_by_entity ON appearances (entity, document, mentions, confidence);

CREATE TABLE IF NOT EXISTS names (
    entity INTEGER,
    name TEXT,
    type TEXT,
    demonym INTEGER,
    vote TEXT,  -- for the entity's type: the natural one, or none from a mention that was moved
    typed INTEGER,
    said TEXT,
    folded TEXT NOT NULL,
    mentions INTEGER NOT NULL,
    doubt INTEGER NOT NULL,  -- the wrong answers to expect among the doubtful of those, in thousandths
    repeats INTEGER NOT NULL,
    undecided INTEGER NOT NULL,  -- those that are no repeats, and that the user has not settled
    screened INTEGER NOT NULL DEFAULT 0,  -- against the lists
    PRIMARY KEY (entity, name, type, demonym, vote, typed, said)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS names_by_text ON names (folded);
CREATE INDEX IF NOT EXISTS names_by_doubt ON names (doubt);

-- The entries of the user's lists that a spelling may be. See near_misses.py.
CREATE TABLE IF NOT EXISTS resemblances (folded TEXT, entry INTEGER, probability REAL NOT NULL, PRIMARY KEY (entry, folded)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS resemblances_by_probability ON resemblances (probability);
-- Not what is surely another entry, nor a short name whose fuller one speaks for it. The recogniser may have a full
-- name's type wrong, but a party's initials are no person's.
CREATE VIEW IF NOT EXISTS near_misses AS
SELECT r.entry, r.probability, n.entity, n.name, n.undecided, e.unknown
FROM resemblances r CROSS JOIN names n USING (folded) CROSS JOIN entities e ON e.key = n.entity
CROSS JOIN entities listed ON listed.key = r.entry
WHERE n.entity != r.entry AND n.undecided AND NOT n.demonym AND (n.doubt OR NOT e.listed)
    AND (e.name = n.name OR NOT instr(e.name, n.name) OR r.probability >= 0.9)
    AND (n.type = coalesce(listed.kb_type, n.type) OR (instr(n.name, ' ') AND r.probability >= 0.8));

CREATE TABLE IF NOT EXISTS corrections (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    entity TEXT,
    document TEXT,
    start INTEGER,
    "end" INTEGER,
    type TEXT,
    label TEXT,
    description TEXT,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    not_same_as TEXT,
    every TEXT,
    new_id TEXT,
    unknown_names TEXT,
    earlier_answer TEXT  -- the id that its name had until then
);
-- Where else a correction holds, if one decision was about several places.
CREATE TABLE IF NOT EXISTS correction_places (correction INTEGER NOT NULL, name TEXT NOT NULL, document TEXT, start INTEGER, "end" INTEGER);
CREATE INDEX IF NOT EXISTS places_by_correction ON correction_places (correction);

-- The documents that each correction bears on, and that change when it is undone.
CREATE TABLE IF NOT EXISTS obeyed (document INTEGER, correction INTEGER, PRIMARY KEY (document, correction)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS obeyed_by_correction ON obeyed (correction);

-- What clustering knows of each unknown, and the keys by which a later name finds it.
CREATE TABLE IF NOT EXISTS profiles (entity INTEGER PRIMARY KEY, profile TEXT NOT NULL, keys TEXT NOT NULL, documents INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS profile_keys (key TEXT, documents INTEGER, entity INTEGER, PRIMARY KEY (key, documents, entity)) WITHOUT ROWID;

-- Unknowns that may be one.
CREATE TABLE IF NOT EXISTS suggestions (
    one INTEGER,
    other INTEGER,  -- the higher key
    probability REAL NOT NULL,
    worth REAL NOT NULL,  -- that, times the documents of the smaller
    dismissed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (one, other)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS suggestions_by_other ON suggestions (other);
CREATE INDEX IF NOT EXISTS suggestions_by_worth ON suggestions (worth) WHERE NOT dismissed;

CREATE VIEW IF NOT EXISTS linked AS
SELECT d.id AS document, d.date, m.start, m."end", m.text, e.id AS entity, e.name,
    CASE WHEN m.demonym OR m.typed THEN m.type ELSE e.type END AS type,
    e.unknown, m.demonym, m.confidence, m.page, m.time, m.correction, e.kind, e.country_code, m.role, m.repeated
FROM mentions m JOIN documents d ON d.key = m.document JOIN entities e ON e.key = m.entity;
