# Checks an installation: trains on the example reviews, and downloads no corpus.
corpus: examples
data: restricted
min_count: 2
embedding_size: 64
hidden_size: 128
dropout: 0.3
batch_size: 32
learning_rate: 0.01
warmup_steps: 10
max_steps: 150
validate_every: 50
save_every: 50
