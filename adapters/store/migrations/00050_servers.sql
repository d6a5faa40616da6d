-- +goose Up
-- What the servers of one database share. None of it is a firm's record.

-- A one-way mark of the secret that this database's links and sealed values were made with.
CREATE TABLE secret_mark (
    single INTEGER PRIMARY KEY CHECK (single = 1),
    mark   TEXT NOT NULL
);

-- HTTPS certificates, the ACME account's key and open challenges, all sealed with the secret.
CREATE TABLE certificates (
    name   TEXT PRIMARY KEY,
    sealed TEXT NOT NULL
);
