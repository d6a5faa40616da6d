-- +goose Up
CREATE TABLE installation (
    single INTEGER PRIMARY KEY CHECK (single = 1),
    id     TEXTID NOT NULL,
    demo   BOOLEAN NOT NULL
);

-- A firm is its own firm_id, so that it is scoped and audited like any other record.
CREATE TABLE firms (
    id         TEXTID PRIMARY KEY,
    firm_id    TEXTID NOT NULL CHECK (firm_id = id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    name TEXT NOT NULL,
    timezone TEXT NOT NULL,
    address TEXT NOT NULL,
    phone TEXT NOT NULL,
    license_number TEXT NOT NULL,
    subscription TEXT NOT NULL,
    bot_instructions TEXT NOT NULL,
    mcp_enabled BOOLEAN NOT NULL,
    mcp_http_enabled BOOLEAN NOT NULL,
    mcp_stdio_enabled BOOLEAN NOT NULL,
    mcp_read_only BOOLEAN NOT NULL,
    mcp_session_unit_budget INTEGER NOT NULL,
    price_weights TEXT NOT NULL,
    require_idempotency_key BOOLEAN NOT NULL,
    stuck_after_days INTEGER NOT NULL,
    has_webhooks BOOLEAN NOT NULL DEFAULT FALSE,
    plugins_version BIGINT NOT NULL DEFAULT 0,
    carriers_stamp TEXTID NOT NULL DEFAULT ''
);

CREATE TABLE teams (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (firm_id, id)
);
CREATE UNIQUE INDEX teams_name ON teams (firm_id, lower(name));

CREATE TABLE members (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    name TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    all_teams BOOLEAN NOT NULL,
    team_ids TEXT NOT NULL,
    disabled BOOLEAN NOT NULL,
    mcp_access BOOLEAN NOT NULL,
    password_hash TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    UNIQUE (id)
);

CREATE TABLE bots (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    name TEXT NOT NULL,
    preset TEXT NOT NULL,
    access TEXT NOT NULL,
    all_teams BOOLEAN NOT NULL,
    team_ids TEXT NOT NULL,
    disabled BOOLEAN NOT NULL,
    key_hash TEXTID NOT NULL UNIQUE,
    key_hint TEXT NOT NULL,
    daily_quota INTEGER NOT NULL,
    member_id TEXTID,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, member_id) REFERENCES members (firm_id, id),
    UNIQUE (id)
);

CREATE TABLE counters (
    firm_id TEXTID NOT NULL REFERENCES firms (id),
    name    TEXTID NOT NULL,
    value   BIGINT NOT NULL,
    PRIMARY KEY (firm_id, name)
);

CREATE TABLE replies (
    firm_id TEXTID NOT NULL REFERENCES firms (id),
    actor_id TEXTID NOT NULL,
    idempotency_key TEXTID NOT NULL,
    created_at DATETIME NOT NULL,
    fingerprint TEXT NOT NULL,
    subject_table TEXT NOT NULL,
    subject_id TEXTID NOT NULL,
    sources TEXT NOT NULL DEFAULT '',
    body TEXT NOT NULL,
    PRIMARY KEY (firm_id, actor_id, idempotency_key)
);

CREATE TABLE audit_entries (
    id TEXTID NOT NULL,
    firm_id TEXTID NOT NULL REFERENCES firms (id),
    created_at DATETIME NOT NULL,
    claim_id TEXTID,
    operation TEXT NOT NULL,
    actor_kind TEXT NOT NULL,
    actor_id TEXTID NOT NULL,
    actor_name TEXT NOT NULL,
    via TEXT NOT NULL,
    plugin TEXT NOT NULL,
    requested_by TEXT,
    changes TEXT NOT NULL,
    PRIMARY KEY (firm_id, created_at, id)
);
CREATE INDEX audit_entries_actor ON audit_entries (firm_id, actor_id, created_at, id);
CREATE INDEX audit_entries_claim ON audit_entries (firm_id, claim_id, created_at, id);
