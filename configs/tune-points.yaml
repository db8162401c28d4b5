# The defaults of `objective: points`, which tunes the shipped point encoder on your own labels.
objective: points
encoder: points
max_words: 80
statement_share: 0.1
dropout: 0.1
weight_decay: 0.01
batch_size: 48
length_buckets: 16
learning_rate: 0.00003
warmup_steps: 20
max_steps: 300
validate_every: 100
