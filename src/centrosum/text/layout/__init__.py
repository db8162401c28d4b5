"""Finding a writer's own prose in raw text: page layout, wrapped lines, markup and quoted mail.

Readers and the sentence splitter both need it, so it lies below them and knows only strings.
"""
