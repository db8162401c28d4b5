# The shipped decoder's second stage: --init is the result of pretrain.yaml.
# No benchmark's text is in it.
objective: statements
vocab: open
corpora:
  - {name: data/statements, written: true, weight: 0.7}
  - {name: data/clusters.txt, clusters: true}
  - {name: $CENTROSUM_DATA/text/argkp-train.jsonl.gz, written: true, weight: 0.3}
  - {name: $CENTROSUM_DATA/text/restaurants.jsonl.gz, weight: 0.5}
  - {name: $CENTROSUM_DATA/text/dstc11.jsonl.gz, weight: 0.5}
  - {name: $CENTROSUM_DATA/text/clothing.jsonl.gz, sentences: 13000, weight: 0.5}
  - {name: $CENTROSUM_DATA/text/games.jsonl.gz, sentences: 6000, weight: 0.2}
  - {name: $CENTROSUM_DATA/text/civic.jsonl.gz, weight: 0.2}
  - {name: pros_cons, sentences: 6000, weight: 0.1}
exclude: [opinosis, amazon, cmplg80, brown]
text_column: text
statement_share: 0.04
embedding_size: 384
hidden_size: 512
layers: 2
dropout: 0.35
weight_decay: 0.1
vector_noise: 0.25
vector_dropout: 0.05
learning_rate: 0.0015
warmup_steps: 100
max_steps: 2400
softmax_samples: 2048
validate_every: 600
patience: 0
half_precision_weights: true
