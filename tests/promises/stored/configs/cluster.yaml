# Several GPUs and a corpus of millions of sentences: pass --corpus, --devices and --nodes.
vocab: open
data: restricted
# The same vectors as `minilm`, but through torch, so that each rank encodes on its GPU.
encoder: sentence-transformers/all-MiniLM-L6-v2
embedding_size: 512
hidden_size: 1024
layers: 2
dropout: 0.1
vector_mixing: 0.4
vector_dropout: 0.1
precision: bf16
# Sentences per optimiser step, over all ranks and accumulated parts.
batch_size: 4096
accumulation: 4
# Each step mixes all lengths; accumulation cuts it into parts that need little padding.
length_buckets: 1
learning_rate: 0.002
warmup_steps: 1000
max_steps: 100000
softmax_samples: 8192
validate_every: 2000
patience: 5
save_every: 1000
