- name: hot readings pass
  filter: .t > 30
  input: [{t: 41}, {t: 7}]
  expect: [{t: 41}]

- name: text is refused
  transform: .t + 1
  input: [{t: warm}]
  fails: cannot be added

- name: the pipeline unfolds the values of hot devices
  run: pipeline.yaml
  input_file: readings.ndjson
  expect:
    - {device: boiler-1, tag: flow, numVal: 12}
    - {device: boiler-1, tag: load, numVal: 80}
    - {device: boiler-1, tag: flow, numVal: 14}
