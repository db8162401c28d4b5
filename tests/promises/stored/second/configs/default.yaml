# Sized for a CPU. Every other config, and every flag, changes these values.
format_version: 1

# Text
objective: statements
vocab: restricted
data: generic
corpus: opinosis
corpora: []
exclude: []
text_column: null
lines: false
domain_share: 0.75
min_count: 3
max_words: 40
statement_share: 0.2
held_out: 0.05

# Model
encoder: minilm
init: null
embedding_size: 192
hidden_size: 384
layers: 1
vector_layer: 1
tied: true

# Regularisation
dropout: 0.25
weight_decay: 0.05
vector_noise: 0.2
vector_mixing: 0.25
vector_dropout: 0.05

# Optimisation
batch_size: 64
length_buckets: 32
learning_rate: 0.004
warmup_steps: 100
max_steps: 3000
max_minutes: null
gradient_clip: 1.0
softmax_samples: 4096
validate_every: 300
patience: 4
seed: 0

# Hardware and files: these may change when a run resumes.
accelerator: auto
devices: 1
nodes: 1
accumulation: 1
precision: auto
save_every: 100
half_precision_weights: false
output: null
