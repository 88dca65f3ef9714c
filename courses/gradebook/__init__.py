"""Totals, exports, hand marking and regrading."""
