-- +goose Up
CREATE TABLE sessions (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    member_id TEXTID NOT NULL,
    token_hash TEXTID NOT NULL UNIQUE,
    address TEXT NOT NULL,
    device TEXT NOT NULL,
    seen_at DATETIME NOT NULL,
    expires_at DATETIME NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, member_id) REFERENCES members (firm_id, id)
);
CREATE INDEX sessions_member ON sessions (firm_id, member_id, created_at, id);

-- An invitation, a password reset, or a sign-in that waits for its second step.
CREATE TABLE tickets (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    member_id TEXTID NOT NULL,
    token_hash TEXTID NOT NULL UNIQUE,
    purpose TEXT NOT NULL,
    issuer_id TEXTID,
    clears_two_step BOOLEAN NOT NULL,
    expires_at DATETIME NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, member_id) REFERENCES members (firm_id, id)
);
CREATE INDEX tickets_member ON tickets (firm_id, member_id);

-- Its id is the member's.
CREATE TABLE two_steps (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    sealed_key TEXT NOT NULL,
    last_period BIGINT NOT NULL,
    recovery_codes TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, id) REFERENCES members (firm_id, id)
);

CREATE TABLE calendar_feeds (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    member_id TEXTID NOT NULL,
    token_hash TEXTID NOT NULL UNIQUE,
    name TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, member_id) REFERENCES members (firm_id, id)
);
CREATE INDEX calendar_feeds_member ON calendar_feeds (firm_id, member_id, created_at, id);

-- Guesses are counted before any firm is known. A subject is a keyed hash, since
-- people type passwords into the email field.
CREATE TABLE throttles (
    subject TEXTID PRIMARY KEY,
    attempts INTEGER NOT NULL,
    resets_at DATETIME NOT NULL
);
CREATE INDEX throttles_reset ON throttles (resets_at);
