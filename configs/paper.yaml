# The decoder of Venugopalan et al. (2015), which the first paper uses: 1000-d embeddings, two
# 1000-unit layers, the vector given to the second, no dropout, and a full softmax.
# The optimiser is AdamW, where theirs was SGD with momentum. It needs a GPU.
objective: sentences
embedding_size: 1000
hidden_size: 1000
layers: 2
vector_layer: 2
tied: false
dropout: 0.0
weight_decay: 0.0
vector_noise: 0.0
vector_mixing: 0.0
vector_dropout: 0.0
batch_size: 100
learning_rate: 0.001
warmup_steps: 200
max_steps: 60000
gradient_clip: 10.0
softmax_samples: 0
validate_every: 500
patience: 6
save_every: 500
