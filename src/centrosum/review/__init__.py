"""`centrosum review`: a local page on which a study is read, corrected and checked."""
