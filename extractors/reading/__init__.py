"""From files to sentences that know their place.

PDF and plain text come as lines, which are de-noised, ordered and joined into blocks. Word, HTML
and Markdown come as blocks. Blocks become a `Document`.
"""
