# The shipped point encoder's last stage: --encoder is the result of points.yaml.
# No benchmark's text is in it.
objective: points
corpora:
  - {name: data/points, restated: true, weight: 0.5}
  - {name: data/contrasts, restated: true, weight: 3}
  - {name: data/written, restated: true, weight: 0.5}
  - {name: data/statements, written: true, weight: 0.12}
  - {name: $CENTROSUM_DATA/text/argkp-train.jsonl.gz, written: true, weight: 0.12}
  # The text of the sentences that data/points names.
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
held_out: 0.06
statement_share: 0.08
batch_size: 64
learning_rate: 0.00008
warmup_steps: 40
max_steps: 600
validate_every: 600
save_every: 200
patience: 0
output: checkpoints/contrasts
