-- The class record, format 4. Columns that hold lists or identities are JSON.

-- The game, its problems and points, the course, the seed, and each input's path and digest.
CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Hand-ins, mended files and copies of inputs, by SHA-256.
CREATE TABLE file (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);

CREATE TABLE person (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL,  -- The best id, name and email that are known.
    team INTEGER,  -- The same for partners, by the rosters and by invitation.
    in_class INTEGER NOT NULL DEFAULT 1,  -- Not a group's name that a roster has since explained.
    roster_row TEXT NOT NULL DEFAULT '',
    sheet_row TEXT NOT NULL DEFAULT ''
);

-- Every id, name and email that a person has come under.
CREATE TABLE alias (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES person,
    origin TEXT NOT NULL,  -- 'download' or 'roster'
    identity TEXT NOT NULL,
    UNIQUE (person, origin, identity)
);

-- Nothing here is overwritten: a new file is a new row.
CREATE TABLE handin (
    id INTEGER PRIMARY KEY,
    entry TEXT NOT NULL,  -- What its download calls it.
    received TEXT NOT NULL,
    replaced_by INTEGER REFERENCES handin,  -- On a site, history.py works that out instead.
    -- The rest is a Submission, as in formats/downloads/bundles.py.
    key TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL, students TEXT NOT NULL,
    late INTEGER NOT NULL, handed_in TEXT NOT NULL, filename TEXT NOT NULL, reason TEXT NOT NULL,
    ambiguous INTEGER NOT NULL, doubts TEXT NOT NULL, digest TEXT NOT NULL,
    text_digest TEXT NOT NULL, upload TEXT NOT NULL
);

-- What each entry of each source held when it was last read, latest last.
CREATE TABLE source_entry (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    entry TEXT NOT NULL,
    content TEXT NOT NULL,
    UNIQUE (source, entry)
);

-- Whom the download names for a hand-in; and whose work it is, with the roster's partners.
CREATE TABLE sender (handin INTEGER NOT NULL REFERENCES handin, person INTEGER NOT NULL REFERENCES person);
CREATE TABLE author (handin INTEGER NOT NULL REFERENCES handin, person INTEGER NOT NULL REFERENCES person);

-- A file with no result under the class's fingerprint is waiting, so this is also the queue.
CREATE TABLE result (
    digest TEXT NOT NULL,
    filename TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    data BLOB NOT NULL,  -- JSON, through zlib, whose checksum shows any damage.
    fault TEXT NOT NULL,  -- Ours, if there is no result.
    PRIMARY KEY (digest, filename, fingerprint)
);

-- What staff decided with `hogstaff regrade`, and which hand-in a pair chose on the site.
CREATE TABLE decision (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,  -- 'mend', 'counts', 'remove' or 'prefer'
    handin INTEGER REFERENCES handin,
    person INTEGER REFERENCES person,
    key TEXT NOT NULL,
    made_for TEXT NOT NULL,  -- The files that the pair had handed in then, or their last receipt.
    reason TEXT NOT NULL,
    filename TEXT NOT NULL, digest TEXT NOT NULL, text_digest TEXT NOT NULL,  -- A mended file.
    made_at TEXT NOT NULL,
    made_by TEXT NOT NULL,
    undone TEXT NOT NULL DEFAULT ''  -- When, by whom and why.
);

-- Every typed value. It stands until an edit replaces it, and two that stand and differ conflict.
CREATE TABLE mark (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES person,
    field TEXT NOT NULL,
    text TEXT NOT NULL,  -- As typed. Empty for a cell that was emptied.
    for_file TEXT,  -- The text_digest of their file then. NULL if they had handed in nothing.
    sheet TEXT NOT NULL,
    place TEXT NOT NULL,
    typed_at TEXT NOT NULL,
    typed_by TEXT NOT NULL,
    stands INTEGER NOT NULL
);

-- What each edition of each sheet last held, apart from empty cells.
CREATE TABLE sheet_cell (
    sheet TEXT NOT NULL,
    edition INTEGER NOT NULL,
    person INTEGER NOT NULL REFERENCES person,
    field TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (sheet, edition, person, field)
);

-- Each name, key and proposed mark that we have put in scores.csv, by the id beside it.
CREATE TABLE our_cell (student TEXT, field TEXT, text TEXT, PRIMARY KEY (student, field, text));

-- What the last reading of the rosters or the sheets found. A doubt holds up its person's total.
CREATE TABLE notice (
    origin TEXT NOT NULL,
    kind TEXT NOT NULL, place TEXT NOT NULL, text TEXT NOT NULL,
    person INTEGER,
    field TEXT
);

-- Each pair's oral questions, and its time.
CREATE TABLE paper (key TEXT PRIMARY KEY, made_from TEXT NOT NULL, data TEXT NOT NULL);
CREATE TABLE booking (
    handin INTEGER PRIMARY KEY REFERENCES handin,
    ta TEXT NOT NULL, starts TEXT NOT NULL, ends TEXT NOT NULL, place TEXT NOT NULL,
    uid TEXT NOT NULL, revision INTEGER NOT NULL, made_at TEXT NOT NULL
);

-- The files that we wrote, so that an edit to one is known, and kept.
CREATE TABLE output (name TEXT, digest TEXT, made_from TEXT NOT NULL, PRIMARY KEY (name, digest));

-- Format 4 adds what follows to format 3.

-- Each person's way in to the site. A session holds the id, so it ends when its link does.
CREATE TABLE link (
    id TEXT PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,  -- 'student', 'ta' or 'instructor'
    person INTEGER REFERENCES person,  -- For a student.
    name TEXT NOT NULL,  -- For staff.
    made_at TEXT NOT NULL,
    ended TEXT NOT NULL
);

CREATE TABLE invitation (
    id INTEGER PRIMARY KEY,
    sender INTEGER NOT NULL REFERENCES person,
    person INTEGER NOT NULL REFERENCES person,
    typed TEXT NOT NULL,  -- All that the sender is shown of whom they invited.
    made_at TEXT NOT NULL,
    state TEXT NOT NULL  -- 'open', 'accepted' or 'ended'
);

-- A comment on a line, or a ruling on a style finding or an undecided check, for one pair's file.
CREATE TABLE annotation (
    id INTEGER PRIMARY KEY,
    handin INTEGER NOT NULL REFERENCES handin,
    for_file TEXT NOT NULL,
    subject TEXT NOT NULL,  -- The finding or the check. Empty for a comment.
    line INTEGER NOT NULL,
    text TEXT NOT NULL,
    made_by TEXT NOT NULL,
    made_at TEXT NOT NULL,
    withdrawn TEXT NOT NULL  -- When and by whom.
);

-- So that a student's page reads only what is theirs, and the queue reads no result.
CREATE INDEX author_by_person ON author (person);
CREATE INDEX author_by_handin ON author (handin);
CREATE INDEX sender_by_handin ON sender (handin);
CREATE INDEX person_by_team ON person (team);
CREATE INDEX annotation_by_file ON annotation (for_file);
CREATE INDEX whole_result ON result (digest, filename, fingerprint, fault);

PRAGMA user_version = 4;
