# Trains checkpoints/default. No benchmark's text is in it.
init: /tmp/lab/base
objective: statements
corpora:
  - {name: data/statements, written: true}
  - {name: $CENTROSUM_DATA/text/argkp-train.jsonl.gz, written: true, weight: 0.4}
  - {name: $CENTROSUM_DATA/text/restaurants.jsonl.gz}
  - {name: $CENTROSUM_DATA/text/dstc11.jsonl.gz}
  - {name: $CENTROSUM_DATA/text/clothing.jsonl.gz, sentences: 13000}
  - {name: $CENTROSUM_DATA/text/games.jsonl.gz, sentences: 6000, weight: 0.5}
  - {name: $CENTROSUM_DATA/text/civic.jsonl.gz, weight: 0.3}
exclude: [opinosis, amazon, cmplg80, brown]
text_column: text
statement_share: 0.04
dropout: 0.35
weight_decay: 0.1
vector_noise: 0.25
vector_dropout: 0.08
learning_rate: 0.0015
max_steps: 2600
softmax_samples: 2048
validate_every: 200
patience: 0
half_precision_weights: true
