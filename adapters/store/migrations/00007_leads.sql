-- +goose Up
CREATE TABLE leads (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    status TEXT NOT NULL,
    assignee_id TEXTID,
    follow_up_at DATETIME,
    claim_id TEXTID, -- set by converting
    claim_number TEXT,
    search_text TEXT NOT NULL,
    name_key TEXTID NOT NULL,
    email_key TEXTID NOT NULL,
    phone_key TEXTID NOT NULL,
    address_key TEXTID NOT NULL,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    email TEXT NOT NULL,
    phone TEXT NOT NULL,
    source TEXT NOT NULL,
    preferred_contact_method TEXT NOT NULL,
    property_type TEXT NOT NULL,
    loss_type TEXT NOT NULL,
    estimated_loss_date DATE,
    state_of_loss TEXT NOT NULL,
    address_line1 TEXT NOT NULL,
    city TEXT NOT NULL,
    postal_code TEXT NOT NULL,
    author_kind TEXT NOT NULL,
    author_id TEXTID NOT NULL,
    author_name TEXT NOT NULL,
    status_note TEXT NOT NULL,
    damage_description TEXT NOT NULL,
    notes TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, assignee_id) REFERENCES members (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX leads_status ON leads (firm_id, status, updated_at, id);
CREATE INDEX leads_assignee ON leads (firm_id, assignee_id, updated_at, id);
CREATE INDEX leads_name ON leads (firm_id, name_key);
CREATE INDEX leads_email ON leads (firm_id, email_key);
CREATE INDEX leads_phone ON leads (firm_id, phone_key);
CREATE INDEX leads_address ON leads (firm_id, address_key);
