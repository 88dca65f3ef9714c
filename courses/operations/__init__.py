"""Monitoring a site: its machines and its health."""
