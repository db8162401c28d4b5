"""The LSTM that turns a vector into a sentence, its searches and its checks."""
