# Our two default modes beside other summarizers, all under one ceiling on words.
format_version: 1

corpora:
  opinosis: {words: 18}
  amazon: {words: 65}
  cmplg80: {words: 110}

systems:
  - mode: [abstractive, extractive]
  - name: sumy LexRank
    peer: sumy-lexrank
  - name: sumy, best on validation
    tune: {peer: [sumy-lexrank, sumy-lsa, sumy-luhn, sumy-sumbasic, sumy-textrank]}
  - name: MiniLM k-means recipe
    peer: kmeans-recipe
  - name: bart-large-cnn
    peer: bart
    corpora: [opinosis, amazon]
  - peer: oracle

tables:
  - name: comparison
    columns: [tuned, words, rouge-1 f, rouge-2 f, rouge-l f]
    intervals: true
    against: [abstractive, extractive]
