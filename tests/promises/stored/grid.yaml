format_version: 1
corpora:
  benchmark.jsonl: {words: 12}
systems:
  - name: "{selector}"
    selector: [lead, near]
    encoder: sif
    mode: extractive
  - name: decoded
    encoder: sif
    decoder: restricted-restricted
    decoding: plain
    clusters: 2
training: {max_steps: 40, embedding_size: 8, hidden_size: 8, min_count: 1, batch_size: 16,
           learning_rate: 0.05, warmup_steps: 5, precision: fp32, half_precision_weights: true}
rouge: {truncate: 100}
tables:
  - name: scores
    columns: [words, rouge-1 f, rouge-2 recall]
    against: [lead]
