# Not legal advice. docs/deadlines.md explains the format and lists what is not modelled.
id: fl
name: Florida
state: FL
zones: [America/New_York, America/Chicago]

# Fla. Stat. 110.117. The insurance code does not say what happens when a last
# day is a weekend or holiday, so no rule here rolls forward.
holidays_move_off_weekends: true
holidays:
  New Year's Day: January 1
  Martin Luther King Jr. Day: third Monday of January
  Memorial Day: last Monday of May
  Independence Day: July 4
  Labor Day: first Monday of September
  Veterans Day: November 11
  Thanksgiving: fourth Thursday of November
  the day after Thanksgiving: day after fourth Thursday of November
  Christmas: December 25

rules:
  # The client's bars
  - id: fl.notice_of_claim
    title: Give the carrier notice of the claim
    citation: Fla. Stat. § 627.70132(2)
    owed_by: client
    kind: bar
    policies: [residential, commercial]
    trigger: date_of_loss
    dated_by: policy_effective_date
    versions:
      - {since: 2022-12-16, count: 1 year}
      - {since: 2021-07-01, count: 2 years}
      - {since: 2011-06-01, count: 3 years, perils: [wind, hurricane, tropical, tornado]}
    met_by: [carrier_notified_at]

  - id: fl.supplemental_claim
    title: Give notice of any supplemental claim
    citation: Fla. Stat. § 627.70132(2)
    owed_by: client
    kind: bar
    policies: [residential, commercial]
    trigger: date_of_loss
    dated_by: policy_effective_date
    versions:
      - {since: 2022-12-16, count: 18 months}
      - {since: 2021-07-01, count: 3 years}
      - {since: 2011-06-01, count: 3 years, perils: [wind, hurricane, tropical, tornado]}
    note: It bars every later supplemental claim too, so giving one notice does not meet it.

  - id: fl.suit
    title: File any suit on the policy
    citation: Fla. Stat. § 95.11(2)(e)
    owed_by: client
    kind: bar
    policies: [residential, commercial]
    trigger: date_of_loss
    count: 5 years
    note: A pre-suit notice is due at least 10 business days before filing (§ 627.70152).

  # The firm's contract
  - id: fl.contract_to_carrier
    title: Send the contract to the carrier
    citation: Fla. Stat. § 626.8796(2)
    owed_by: firm
    trigger: contract_signed_at
    count: 7 days
    met_by: [contract_delivered_at]

  - id: fl.client_cancellation
    title: Client's right to cancel the contract ends
    citation: Fla. Stat. § 626.854(7)
    owed_by: client
    kind: window
    policies: [residential, nfip]
    trigger: contract_signed_at
    count: 10 days
    not_before:
      - {trigger: date_of_loss, count: 30 days, when: contract_emergency}

  - id: fl.written_estimate
    title: Give the client and the carrier an itemized estimate
    citation: Fla. Stat. § 626.854(12)
    owed_by: firm
    policies: [residential, nfip]
    trigger: contract_signed_at
    count: 60 days
    met_by: [pa_estimate]
    met_in_advance: true

  # The carrier's clocks
  - id: fl.acknowledge
    title: Carrier to acknowledge the claim
    citation: Fla. Stat. § 627.70131(1)(a)
    owed_by: carrier
    policies: [residential]
    trigger: carrier_notified_at
    each_supplemental: true
    dated_by: carrier_notified_at
    versions:
      - {since: 2023-03-01, count: 7 days}
      - {count: 14 days}
    met_by: [carrier_acknowledged_at, claim_accepted_at, claim_denied_at, payment]

  - id: fl.bill_of_rights
    title: Carrier to send the Homeowner Claims Bill of Rights
    citation: Fla. Stat. § 627.7142
    owed_by: carrier
    policies: [residential]
    trigger: carrier_notified_at
    count: 14 days

  - id: fl.pay_or_deny
    title: Carrier to pay or deny the claim
    citation: Fla. Stat. § 627.70131(7)(a)
    owed_by: carrier
    policies: [residential, commercial]
    trigger: carrier_notified_at
    each_supplemental: true
    dated_by: carrier_notified_at
    versions:
      - {since: 2023-03-01, count: 60 days}
      - {count: 90 days}
    met_by: [payment, claim_denied_at]
    note: Under a commercial policy, this binds only for premises of up to 10,000 square feet.

  - id: fl.begin_investigation
    title: Carrier to begin its investigation
    citation: Fla. Stat. § 627.70131(3)(a)
    owed_by: carrier
    policies: [residential]
    trigger: proof_of_loss_received_at
    dated_by: carrier_notified_at
    versions:
      - {since: 2023-03-01, count: 7 days}
      - {count: 14 days}
    met_by: [carrier_inspection, claim_accepted_at, claim_denied_at]
    met_in_advance: true

  - id: fl.inspect
    title: Carrier to make any physical inspection
    citation: Fla. Stat. § 627.70131(3)(b)
    owed_by: carrier
    policies: [residential]
    trigger: proof_of_loss_received_at
    dated_by: carrier_notified_at
    versions:
      - {since: 2023-03-01, count: 30 days}
      - {count: 45 days, except_perils: [hurricane]}
    met_by: [carrier_inspection]
    met_in_advance: true

  - id: fl.pay_settlement
    title: Carrier to pay the settlement
    citation: Fla. Stat. § 627.4265
    owed_by: carrier
    policies: [residential, commercial]
    trigger: settlement_agreed_at
    count: 20 days
    met_by: [settlement_paid]
    note: >-
      It is met when the checks since the settlement add up to the accepted offer. If less is owed, mark it done
      once that is paid. The written settlement may set another date.
