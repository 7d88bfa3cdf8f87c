"""Reads evidence for the library: tables, ClaimReview, web pages, PDF, text and feeds. Needs no Django."""
