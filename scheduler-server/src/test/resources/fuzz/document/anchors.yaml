base: &base {a: 1, b: [1.50, "x\u00e9", null, true]}
more:
  <<: *base
  text: |
    two
    lines
  list:
    - 010
    - 'it''s'
