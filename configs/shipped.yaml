# The shipped decoder's last stage: --init is the result of pretrain.yaml, or a later decoder.
# No benchmark's text is in it.
objective: statements
vocab: open
encoder: points
corpora:
  - {name: data/clusters.txt, clusters: true, weight: 3}
  - {name: data/points, restated: true, weight: 1}
  - {name: data/written, restated: true, weight: 1}
  - {name: data/contrasts, restated: true, weight: 1}
  - {name: data/statements, written: true, weight: 1}
  - {name: data/plain, written: true, weight: 0.8}
  - {name: $CENTROSUM_DATA/text/argkp-train.jsonl.gz, written: true, weight: 0.3}
  # The text of the sentences that the first two name.
  - {name: $CENTROSUM_DATA/text/app-cloud-storage.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/app-weather-alerts.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/austin-residents.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/boston-streets.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/civic.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/clothing.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/data-sharing.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/dstc11.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/electronics-reviews.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/games.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/groceries-fine-foods.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/haskell.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/holiday-lets-airbnb.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/ice-cream.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/immigration.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/jupyter.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/research-ethics.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/restaurants-zomato.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/restaurants.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/sandiego-311.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/support-tweets.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/telecom-fcc-comcast.jsonl.gz, weight: 0}
  - {name: $CENTROSUM_DATA/text/us-polarized.jsonl.gz, weight: 0}
  - {name: pros_cons, weight: 0}
text_column: text
max_words: 80
held_out: 0.03
embedding_size: 384
hidden_size: 512
layers: 2
dropout: 0.3
weight_decay: 0.1
vector_noise: 0.4
vector_dropout: 0.02
batch_size: 96
learning_rate: 0.0012
warmup_steps: 100
max_steps: 3000
softmax_samples: 2048
validate_every: 1000
save_every: 200
patience: 0
half_precision_weights: true
