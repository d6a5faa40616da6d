# Not legal advice. docs/deadlines.md explains the format and lists what is not modelled.
id: tx
name: Texas
state: TX
zones: [America/Chicago, America/Denver]

# Tex. Gov't Code 662.003(a) and (b). One that falls on a weekend does not move.
holidays:
  New Year's Day: January 1
  Martin Luther King Jr. Day: third Monday of January
  Confederate Heroes Day: January 19
  Presidents' Day: third Monday of February
  Texas Independence Day: March 2
  San Jacinto Day: April 21
  Memorial Day: last Monday of May
  Emancipation Day: June 19
  Independence Day: July 4
  Lyndon Baines Johnson Day: August 27
  Labor Day: first Monday of September
  Veterans Day: November 11
  Thanksgiving: fourth Thursday of November
  the day after Thanksgiving: day after fourth Thursday of November
  Christmas Eve: December 24
  Christmas: December 25
  the day after Christmas: December 26

rules:
  # The period is the policy's to set, so this is the earliest that the law lets it choose.
  - id: tx.suit
    title: Earliest date that the policy may bar a suit
    citation: Tex. Civ. Prac. & Rem. Code § 16.070; Tex. Ins. Code § 2301.010(b)
    owed_by: client
    kind: bar
    policies: [residential, commercial]
    trigger: date_of_loss
    count: 3 years
    not_after:
      - {trigger: claim_denied_at, count: 2 years}
      - {trigger: claim_accepted_at, count: 2 years}
      - {trigger: payment, count: 2 years}
    note: Read the policy, which may allow longer. A weather claim needs notice 61 days before suit (§ 542A.003).

  - id: tx.client_cancellation
    title: Client's right to rescind the contract ends
    citation: Tex. Ins. Code § 4102.103(b)
    owed_by: client
    kind: window
    trigger: contract_signed_at
    count: 72 hours

  # The carrier's clocks. A catastrophe adds 15 days (Tex. Ins. Code 542.059(b)),
  # and a last day rolls past weekends and holidays (Tex. Gov't Code 311.014).
  - id: tx.acknowledge
    title: Carrier to acknowledge the claim, begin investigating and ask for what it needs
    citation: Tex. Ins. Code § 542.055(a)
    owed_by: carrier
    policies: [residential, commercial]
    trigger: carrier_notified_at
    each_supplemental: true
    count: 15 days
    extension: {count: 15 days, when: catastrophe}
    roll_forward: true
    met_by: [carrier_acknowledged_at, claim_accepted_at, claim_denied_at, payment]
    note: Only written notice starts this. A surplus lines insurer has 30 business days.

  - id: tx.accept_or_reject
    title: Carrier to accept or reject the claim
    citation: Tex. Ins. Code § 542.056(a)
    owed_by: carrier
    policies: [residential, commercial]
    trigger: all_items_received_at
    count: 15 business days
    extension: {count: 15 days, when: catastrophe}
    roll_forward: true
    met_by: [claim_accepted_at, claim_denied_at]
    note: A carrier that gives notice that it needs more time has 45 days from that notice.

  - id: tx.pay
    title: Carrier to pay the accepted claim
    citation: Tex. Ins. Code § 542.057
    owed_by: carrier
    policies: [residential, commercial]
    trigger: claim_accepted_at
    count: 5 business days
    extension: {count: 15 days, when: catastrophe}
    roll_forward: true
    met_by: [carrier_estimate_paid]
    note: A surplus lines insurer has 20 business days.

  - id: tx.penalty_interest
    title: Carrier to pay before penalty interest starts
    citation: Tex. Ins. Code § 542.058
    owed_by: carrier
    policies: [residential, commercial]
    trigger: all_items_received_at
    count: 60 days
    extension: {count: 15 days, when: catastrophe}
    roll_forward: true
    met_by: [carrier_estimate_paid]
