stages:
  - name: paid
    filter: . == "paid"
    at: .status
  - name: lines
    split: >
      .lines[]
      | {sku, cents: (.price * .count)}
    at: .order
    into: .line
  - project: [.id, .line]
  - project: .id, .line.cents
  - name: pairs
    batch: 2
    transform: |
      # one total for each two lines
      {ids: map(.id), cents: (map(.line.cents) | add)}
    schema: total.schema.json#total
