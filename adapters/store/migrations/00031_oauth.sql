-- +goose Up
-- An app registers before any firm is known. Its id is ours, or the address of its own metadata document.
CREATE TABLE oauth_clients (
    id TEXTID PRIMARY KEY,
    name TEXT NOT NULL,
    redirect_uris TEXT NOT NULL,
    secret_hash TEXT NOT NULL,
    learned_at DATETIME NOT NULL,
    approved BOOLEAN NOT NULL,
    expires_at DATETIME NOT NULL
);
CREATE INDEX oauth_clients_expiry ON oauth_clients (expires_at);
CREATE INDEX oauth_clients_unapproved ON oauth_clients (approved, learned_at);

CREATE TABLE connections (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    bot_id TEXTID NOT NULL,
    member_id TEXTID NOT NULL,
    client_id TEXTID NOT NULL,
    app_name TEXT NOT NULL,
    destination TEXT NOT NULL,
    resource TEXT NOT NULL,
    renewed_at DATETIME,
    expires_at DATETIME NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, bot_id) REFERENCES bots (firm_id, id),
    FOREIGN KEY (firm_id, member_id) REFERENCES members (firm_id, id)
);
CREATE INDEX connections_bot ON connections (firm_id, bot_id, created_at, id);

-- Codes, access tokens and refresh tokens. A used one stays until it expires, so that a replay is known for one.
CREATE TABLE oauth_tokens (
    hash TEXTID PRIMARY KEY,
    firm_id TEXTID NOT NULL,
    connection_id TEXTID NOT NULL,
    kind TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    challenge TEXT NOT NULL,
    used_at DATETIME,
    expires_at DATETIME NOT NULL,
    FOREIGN KEY (firm_id, connection_id) REFERENCES connections (firm_id, id) ON DELETE CASCADE
);
CREATE INDEX oauth_tokens_connection ON oauth_tokens (firm_id, connection_id);
