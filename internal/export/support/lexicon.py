# The exporter fills this in from the word list that webworks itself goes by.
LEXICON: dict[str, str] = {}
