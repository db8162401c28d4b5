# Changes the defaults when --init tunes a decoder on statements: a long, fast run would undo it.
learning_rate: 0.0003
warmup_steps: 20
max_steps: 300
validate_every: 50
dropout: 0.35
statement_share: 0.05
softmax_samples: 2048
