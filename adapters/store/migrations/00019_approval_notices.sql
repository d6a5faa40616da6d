-- +goose Up
CREATE TABLE approval_notices (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    member_id TEXTID NOT NULL,
    told_through DATETIME NOT NULL,
    PRIMARY KEY (firm_id, id),
    UNIQUE (firm_id, member_id)
);
