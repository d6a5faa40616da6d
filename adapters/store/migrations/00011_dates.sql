-- +goose Up
CREATE TABLE deadlines (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    due_at DATETIME NOT NULL,
    due_date DATE NOT NULL,
    status TEXT NOT NULL,
    kind TEXTID NOT NULL,
    watched BOOLEAN NOT NULL,
    announced BOOLEAN NOT NULL,
    title TEXT NOT NULL,
    source TEXT NOT NULL,
    rule TEXT NOT NULL,
    owed_by TEXT NOT NULL,
    flag TEXT NOT NULL,
    citation TEXT NOT NULL,
    trigger_field TEXT NOT NULL,
    trigger_date DATE,
    figured_at DATETIME,
    arithmetic TEXT NOT NULL,
    note TEXT NOT NULL,
    done_on DATE,
    done_by TEXT NOT NULL,
    late BOOLEAN NOT NULL,
    met_by_fact BOOLEAN NOT NULL,
    added_by TEXT,
    decided_by TEXT,
    decided_at DATETIME,
    reason TEXT NOT NULL,
    superseded_by TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX deadlines_claim ON deadlines (firm_id, claim_id);
-- Only what the firm's lists show is kept in order of time. A query must spell out its index's condition.
CREATE INDEX deadlines_bars ON deadlines (firm_id, due_at, id) WHERE watched AND kind = 'bar';
CREATE INDEX deadlines_others ON deadlines (firm_id, due_at, id) WHERE (watched AND kind <> 'bar') OR status = 'met';
-- This keeps a list of what is overdue from stepping over the windows that have expired.
CREATE INDEX deadlines_duties ON deadlines (firm_id, due_at, id) WHERE watched AND kind = 'duty';

-- Which edition of the rule packs each claim's deadlines were last figured by.
CREATE TABLE figured_claims (
    firm_id  TEXTID NOT NULL,
    claim_id TEXTID NOT NULL,
    edition  TEXTID NOT NULL,
    bygones  TEXT NOT NULL, -- a line for each rule that had run out before the claim was imported
    PRIMARY KEY (firm_id, claim_id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX figured_claims_edition ON figured_claims (firm_id, edition);

CREATE TABLE inspections (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    inspection_type TEXT NOT NULL,
    status TEXT NOT NULL,
    scheduled_at DATETIME,
    completed_at DATETIME,
    carrier_adjuster_name TEXT NOT NULL,
    attendee_id TEXTID,
    added_by TEXT NOT NULL,
    areas TEXT NOT NULL,
    documents TEXT NOT NULL,
    cancel_reason TEXT NOT NULL,
    observations TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id),
    FOREIGN KEY (firm_id, attendee_id) REFERENCES members (firm_id, id)
);
CREATE INDEX inspections_claim ON inspections (firm_id, claim_id, created_at, id);

CREATE TABLE key_dates (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    scheduled_at DATETIME NOT NULL,
    status TEXT NOT NULL,
    kind TEXT NOT NULL,
    watched BOOLEAN NOT NULL,
    title TEXT NOT NULL,
    completed_at DATETIME,
    inspection_id TEXTID,
    by_carrier BOOLEAN NOT NULL,
    added_by TEXT NOT NULL,
    cancel_reason TEXT NOT NULL,
    notes TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id),
    FOREIGN KEY (firm_id, inspection_id) REFERENCES inspections (firm_id, id)
);
CREATE INDEX key_dates_claim ON key_dates (firm_id, claim_id, scheduled_at, id);
CREATE INDEX key_dates_due ON key_dates (firm_id, scheduled_at, id);
CREATE INDEX key_dates_watched ON key_dates (firm_id, scheduled_at, id) WHERE watched;
