# Padmakumar and Saran, "Unsupervised Text Summarization Using Sentence Embeddings":
# tables 1 to 5 and figures 1 to 4. No length is set: each cluster gives one sentence.
# For the full archive add `--corpus tipster`; for released weights write `paragram:PATH`.
format_version: 1

corpora:
  opinosis: {}
  cmplg80: {}

# Every decoder gets this model and this many steps, and none of our additions to training.
# A grid's objective is `sentences`, the paper's, unless it is set here.
training:
  domain_share: 0.75
  min_count: 3
  layers: 1
  embedding_size: 128
  hidden_size: 192
  batch_size: 32
  length_buckets: 32
  max_steps: 1000
  learning_rate: 0.008
  dropout: 0.1
  weight_decay: 0.05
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
    tune: &bandwidths {bandwidth: [0.85, 0.9, 0.95, 1.0, 1.05, 1.1, 1.2]}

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
    where: {selector: [mead, opinosis, kmeans], decoder: [null, generic-generic]}
  - name: paper1
    columns: [tuned, words, rouge-1 precision, rouge-1 recall, rouge-1 f,
              rouge-2 precision, rouge-2 recall, rouge-2 f, repeats, unknown, published]
    # The paper's ROUGE-1 / ROUGE-2 F. Those beside cmplg80 are from all 183 Tipster papers.
    published:
      opinosis:
        MEAD: 15.15 / 3.08
        Opinosis: 32.71 / 9.98
        paragram, kmeans, extractive: 20.03 / 4.49
        paragram, kmeans, restricted-restricted: 25.98 / 7.76
        paragram, kmeans, restricted-generic: 25.31 / 7.31
        paragram, kmeans, generic-generic: 24.90 / 7.08
        paragram, mean-shift, extractive: 21.27 / 4.05
        paragram, mean-shift, restricted-restricted: 26.67 / 7.62
        paragram, mean-shift, restricted-generic: 27.67 / 8.36
        paragram, mean-shift, generic-generic: 26.26 / 7.15
        skip-thought, kmeans, extractive: 25.16 / 5.33
        skip-thought, kmeans, restricted-restricted: 20.05 / 3.26
        skip-thought, kmeans, restricted-generic: 24.35 / 5.96
        skip-thought, kmeans, generic-generic: 24.79 / 6.02
        skip-thought, mean-shift, extractive: 25.17 / 5.28
        skip-thought, mean-shift, restricted-restricted: 19.88 / 3.17
        skip-thought, mean-shift, restricted-generic: 24.21 / 5.85
        skip-thought, mean-shift, generic-generic: 24.58 / 6.00
      cmplg80: &tipster
        paragram, kmeans, extractive: 26.93 / 5.26
        paragram, kmeans, restricted-restricted: 22.55 / 2.42
        paragram, kmeans, restricted-generic: 23.46 / 2.41
        paragram, kmeans, generic-generic: 22.99 / 2.24
        paragram, mean-shift, extractive: 24.59 / 3.69
        paragram, mean-shift, restricted-restricted: 16.38 / 1.34
        paragram, mean-shift, restricted-generic: 16.75 / 1.33
        paragram, mean-shift, generic-generic: 17.20 / 1.43
        skip-thought, kmeans, extractive: 28.22 / 6.03
        skip-thought, kmeans, restricted-restricted: 20.82 / 1.78
        skip-thought, kmeans, restricted-generic: 21.93 / 1.76
        skip-thought, kmeans, generic-generic: 22.90 / 2.02
        skip-thought, mean-shift, extractive: 17.96 / 3.18
        skip-thought, mean-shift, restricted-restricted: 12.05 / 1.03
        skip-thought, mean-shift, restricted-generic: 12.55 / 0.87
        skip-thought, mean-shift, generic-generic: 13.26 / 1.12
      tipster: *tipster
