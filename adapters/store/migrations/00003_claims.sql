-- +goose Up
CREATE TABLE contacts (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    search_text TEXT NOT NULL,
    first_name TEXT NOT NULL,
    middle_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    company TEXT NOT NULL,
    email TEXT NOT NULL,
    phone TEXT NOT NULL,
    address_line1 TEXT NOT NULL,
    address_line2 TEXT NOT NULL,
    city TEXT NOT NULL,
    state TEXT NOT NULL,
    postal_code TEXT NOT NULL,
    notes TEXT NOT NULL,
    name_key TEXTID NOT NULL,
    email_key TEXTID NOT NULL,
    phone_key TEXTID NOT NULL,
    PRIMARY KEY (firm_id, id)
);
CREATE INDEX contacts_name ON contacts (firm_id, name_key);
CREATE INDEX contacts_email ON contacts (firm_id, email_key);
CREATE INDEX contacts_phone ON contacts (firm_id, phone_key);

CREATE TABLE claims (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_number TEXTID NOT NULL,
    imported BOOLEAN NOT NULL,
    file_number TEXT NOT NULL,
    status TEXT NOT NULL,
    team_id TEXTID,
    assignee_id TEXTID,
    policyholder_id TEXTID,
    policyholder_name TEXT NOT NULL,
    name_order TEXTID,
    search_text TEXT NOT NULL,
    search_lacks BIGINT NOT NULL,
    address_key TEXTID NOT NULL,
    carrier_claim_key TEXTID NOT NULL,
    policy_key TEXTID NOT NULL,
    carrier_name TEXT NOT NULL,
    carrier_claim_number TEXT NOT NULL,
    loss_type TEXT NOT NULL,
    loss_date DATE,
    loss_catastrophe BOOLEAN NOT NULL,
    loss_address_line1 TEXT NOT NULL,
    loss_address_line2 TEXT NOT NULL,
    loss_city TEXT NOT NULL,
    loss_state TEXT NOT NULL,
    loss_postal_code TEXT NOT NULL,
    policy_number TEXT NOT NULL,
    policy_type TEXT NOT NULL,
    policy_effective_date DATE,
    policy_expiration_date DATE,
    policy_deductible TEXT NOT NULL,
    policy_deductible_amount BIGINT,
    policy_limit TEXT NOT NULL,
    policy_other_structures_limit BIGINT,
    policy_contents_limit BIGINT,
    policy_living_expenses_limit BIGINT,
    pa_fee_percent BIGINT, -- thousandths of a percent
    contract_emergency BOOLEAN,
    contract_signed_at TEXT, -- a date, or an instant in UTC
    living_expenses_agreement BOOLEAN NOT NULL,
    contract_delivered_at DATE,
    carrier_notified_at DATE,
    carrier_acknowledged_at DATE,
    proof_of_loss_received_at DATE,
    all_items_received_at DATE,
    claim_accepted_at DATE,
    claim_denied_at DATE,
    settlement_agreed_at DATE,
    supplemental_notices TEXT,
    reached_settlement BOOLEAN NOT NULL,
    closed_at DATETIME,
    closed_from TEXT NOT NULL,
    close_reason TEXT NOT NULL,
    status_note TEXT NOT NULL,
    loss_description TEXT NOT NULL,
    loss_client_reported_facts TEXT NOT NULL,
    loss_how_it_happened TEXT NOT NULL,
    loss_adjuster_observations TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    UNIQUE (firm_id, claim_number),
    FOREIGN KEY (firm_id, team_id) REFERENCES teams (firm_id, id),
    FOREIGN KEY (firm_id, assignee_id) REFERENCES members (firm_id, id),
    FOREIGN KEY (firm_id, policyholder_id) REFERENCES contacts (firm_id, id)
);
CREATE INDEX claims_status ON claims (firm_id, status, updated_at, id);
-- With search_lacks, a search for a common term passes over most rows unread.
CREATE INDEX claims_team ON claims (firm_id, team_id, updated_at, id, search_lacks) WHERE team_id IS NOT NULL;
CREATE INDEX claims_assignee ON claims (firm_id, assignee_id, updated_at, id, search_lacks) WHERE assignee_id IS NOT NULL;
-- The other orders that people ask for most.
CREATE INDEX claims_by_name ON claims (firm_id, name_order, id);
CREATE INDEX claims_by_loss ON claims (firm_id, loss_date, id);
CREATE INDEX claims_by_opening ON claims (firm_id, created_at, id);
CREATE INDEX claims_policyholder ON claims (firm_id, policyholder_id);
CREATE INDEX claims_address ON claims (firm_id, address_key);
CREATE INDEX claims_carrier_claim ON claims (firm_id, carrier_claim_key);
CREATE INDEX claims_policy ON claims (firm_id, policy_key);

CREATE TABLE parties (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    contact_id TEXTID NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    UNIQUE (firm_id, claim_id, contact_id, role),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id),
    FOREIGN KEY (firm_id, contact_id) REFERENCES contacts (firm_id, id)
);
-- It carries the role, or SQLite would rather scan the unique index above, which does.
CREATE INDEX parties_contact ON parties (firm_id, contact_id, claim_id, role);

CREATE TABLE requests (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    requester_kind TEXT NOT NULL,
    requester_id TEXTID NOT NULL,
    requester_name TEXT NOT NULL,
    decided_by TEXT,
    decided_at DATETIME,
    summary TEXT NOT NULL,
    note TEXT NOT NULL,
    failure_reason TEXT,
    warnings TEXT,
    payload TEXT NOT NULL,
    result TEXT,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX requests_newest ON requests (firm_id, created_at, id);
CREATE INDEX requests_status ON requests (firm_id, status, created_at, id);
CREATE INDEX requests_claim ON requests (firm_id, claim_id, status, created_at, id);
CREATE INDEX requests_requester ON requests (firm_id, requester_id, created_at, id);
