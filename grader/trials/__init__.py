"""Standard models tried on an author's table, and the thresholds that their scores suggest."""
