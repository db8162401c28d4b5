# The shipped heads for other languages. They learn from English, which the encoder aligns with them.
objective: points
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
corpora:
  - {name: data/points, restated: true, sentences: 12000}
  - {name: data/written, restated: true}
  - {name: $CENTROSUM_DATA/text/argkp-train.jsonl.gz, written: true, weight: 0}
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
statement_share: 0.005
batch_size: 128
learning_rate: 0.0002
max_steps: 1200
validate_every: 200
softmax_samples: 2048
output: checkpoints/multilingual
