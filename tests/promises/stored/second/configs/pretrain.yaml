# The shipped decoder's first stage, for one GPU. No benchmark's text is in it.
objective: sentences
output: checkpoints/pretrained
vocab: open
corpora:
  - {name: product_reviews, weight: 4, clean: true}
  - {name: comparative_sentences, weight: 2, clean: true}
  - {name: pros_cons, weight: 0.3, clean: true}
  - {name: movie_reviews, weight: 1.5, clean: true}
  - {name: sentence_polarity, weight: 0.5, clean: true}
  - {name: subjectivity, weight: 1, clean: true}
  - {name: masc_tagged, weight: 2, clean: true}
  - {name: state_union, weight: 1, clean: true}
  - {name: wordnet, weight: 1.5, clean: true}
  - {name: framenet_v17, weight: 1, clean: true}
exclude: [opinosis, amazon, cmplg80, brown]
embedding_size: 384
hidden_size: 512
layers: 2
dropout: 0.2
weight_decay: 0.1
vector_noise: 0.3
vector_mixing: 0.4
vector_dropout: 0.1
batch_size: 1024
learning_rate: 0.004
warmup_steps: 300
max_steps: 16000
max_minutes: 6.5
softmax_samples: 8192
validate_every: 1000
patience: 6
save_every: 1000
half_precision_weights: true
