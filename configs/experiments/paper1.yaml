# Padmakumar and Saran, "Unsupervised Text Summarization Using Sentence Embeddings":
# tables 1 to 5 and figures 1 to 4. No length is set: each cluster gives one sentence.
# For the full archive add `--corpus tipster`; for released weights write `paragram:PATH`.
format_version: 1

corpora:
  opinosis: {}
  cmplg80: {}

# Every decoder gets this model and this many steps, and none of our additions to training.
training:
  embedding_size: 128
  hidden_size: 192
  batch_size: 32
  max_steps: 1000
  learning_rate: 0.008
  dropout: 0.1
  softmax_samples: 1024
  validate_every: 500
  save_every: 250
  patience: 0
  vector_noise: 0
  vector_mixing: 0
  vector_dropout: 0

systems:
  - name: MEAD
    selector: mead
    mode: extractive
    encoder: minilm
    tune: &lengths {sentences: [1, 2, 3, 4, 6, 8]}
  - name: Opinosis
    selector: opinosis
    mode: extractive
    encoder: minilm
    tune: *lengths

  - name: "{encoder}, {selector}, extractive"
    encoder: &encoders [paragram, skip-thought, minilm]
    selector: kmeans
    mode: extractive
    tune: &clusters {clusters: [1, 2, 3, 4, 6, 8, 12]}
  - name: "{encoder}, {selector}, extractive"
    encoder: *encoders
    selector: mean-shift
    mode: extractive
    tune: &bandwidths {bandwidth: [0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2]}

  - name: "{encoder}, {selector}, {decoder}"
    encoder: *encoders
    selector: kmeans
    decoder: &decoders [restricted-restricted, restricted-generic, generic-generic]
    decoding: plain
    tune: *clusters
  - name: "{encoder}, {selector}, {decoder}"
    encoder: *encoders
    selector: mean-shift
    decoder: *decoders
    decoding: plain
    tune: *bandwidths

tables:
  - name: paper1-samples
    topic: video_ipod_nano_8gb
  - name: paper1
    columns: [tuned, words, rouge-1 precision, rouge-1 recall, rouge-1 f,
              rouge-2 precision, rouge-2 recall, rouge-2 f, repeats, unknown, published]
