# Changes the defaults when --init tunes a decoder on statements: a long, fast run would undo it.
learning_rate: 0.0001
warmup_steps: 10
max_steps: 100
validate_every: 20
patience: 2
dropout: 0.35
softmax_samples: 2048
