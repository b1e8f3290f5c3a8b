"""Reads numbers, dates, phone numbers and email addresses, however a locale spells them."""
