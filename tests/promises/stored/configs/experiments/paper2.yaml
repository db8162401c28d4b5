# "Exploring Sentence Vector Spaces through Automatic Summarization": tables 1 and 2.
# For DUC 2004 add `--corpus FOLDER`; for released weights write `skip-thought:PATH`.
format_version: 1

corpora:
  cmplg80: {words: 100}
  amazon: {words: 100}

# The paper's -m -l 100 -f A. Its figures, like those of Hong and others, are read as recall.
rouge: {stem: true, truncate: 100}

systems:
  # Table 1. The document is embedded as one text, except by encoders made for sentences.
  - name: "{selector}, {encoder}"
    tag: table-1
    selector: &selectors [lexrank, near-nonredundant, brute-force, near-then-redundancy, pca,
                          max-similarity, greedy, near, cluster, random]
    encoder: [sif, arora]
    mode: extractive
    document_vector: text
    summary_vector: text
  - name: "{selector}, {encoder}"
    tag: table-1
    selector: *selectors
    encoder: paragraph-vectors
    mode: extractive
    document_vector: text
  - name: "{selector}, {encoder}"
    tag: table-1
    selector: *selectors
    encoder: [skip-thought, minilm]
    mode: extractive
    document_vector: average

  # Table 2. Half of these are systems of table 1, and do not run again.
  - name: "{selector}, {encoder}, {document_vector}"
    tag: table-2
    selector: &users [near-nonredundant, brute-force, near-then-redundancy,
                      max-similarity, greedy, near]
    encoder: [sif, arora]
    mode: extractive
    document_vector: [text, average]
    summary_vector: text
  - name: "{selector}, {encoder}, {document_vector}"
    tag: table-2
    selector: *users
    encoder: [paragraph-vectors, skip-thought, minilm]
    mode: extractive
    document_vector: [text, average]

tables:
  - name: paper2-table1
    where: {tag: table-1}
    down: selector
    across: encoder
    measure: recall
    baseline: {selector: random}
  - name: paper2-table2
    where: {tag: table-2, document_vector: average}
    down: selector
    across: encoder
    measure: recall
    minus: {document_vector: text}
