- filter: .t > 30
  input: [{t: 41}, {t: 7}]
  expect: [{t: 41}]
- {name: at and into, transform: . + 1, at: .a, into: .b, input: [{a: 1}], expect: [{b: 2, a: 1}]}
- {name: project, project: [.a, .b.c], input: [{a: 1, b: {c: 2, d: 3}}], expect: [{a: 1, b: {c: 2}}]}
- {name: files, run: pipeline.yaml, input_file: orders.ndjson, expect_file: totals.ndjson}
- {name: stage, run: pipeline.yaml, stage: paid, input: [{status: paid}, {status: open}], expect: [{status: paid}]}
- name: skip
  run: pipeline.yaml
  skip: [paid, lines, pairs]
  input: [{id: 1, line: {sku: a, cents: 5}}]
  expect: [{id: 1, line: {cents: 5}}]
- {name: emit, run: codec.nspl, emit: true, input: [{grams: 5}], expect: [{g: 5}]}
- {name: batch, transform: add, batch: 2, input: [1, 2, 3], expect: [3, 3]}
- {name: target, transform: "1, 2", target: azure, input: [{}], expect: [1, 2]}
- {name: schema, transform: ., schema: "total.schema.json#total", input: [{}], fails: schema}
- {name: from, transform: .a, from: yaml, input: "a: 1\n", expect: [1]}
- {name: slurp, transform: length, slurp: true, input: [1, 2], expect: [2]}
- {name: null_input, split: "1, .", null_input: true, expect: [1, null]}
- {name: raw_input, transform: length, raw_input: true, slurp: false, input: "ab\nc\n", expect: [2, 1]}
- {name: partial, split: '1, error("late")', partial: true, input: [0], expect: [1], fails: late}
- {name: on_error, transform: . + 1, on_error: stop, input: [1, a, 2], expect: [2], fails: true}
- {name: max_count, split: ".[]", max_count: 1, input: [[1, 2]], expect: [1]}
- {name: timeout, transform: "until(false; .)", timeout: 0.05, input: [0], fails: --timeout}
- {name: max_outputs, split: ".[]", max_outputs: 1, input: [[1, 2]], fails: --max-outputs}
- {name: max_message_size, transform: ., max_message_size: 4, input: [longer], fails: --max-message-size}
- {name: library_path, transform: 'include "numbers"; double', library_path: [lib], input: [2], expect: [4]}
- {name: refused program, transform: lenght, fails: true}
- name: variables
  transform: "[$text, $digits, $value, $totals[1].cents, $greeting]"
  arg: {text: north, digits: 12}
  argjson: {value: {n: [1]}}
  slurpfile: {totals: totals.ndjson}
  rawfile: {greeting: greeting.txt}
  input: [null]
  expect: [[north, "12", {n: [1]}, 120, hello]]
