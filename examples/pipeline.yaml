stages:
  - name: hot
    filter: .payload.temperature > 30
  - name: unfold
    split: ".payload | {device: .deviceId} + .values[]"
    schema: value.schema.json
