"""The pages on which reviewers label, and on which an owner follows them."""

from fastapi import APIRouter

ROUTERS: list[APIRouter] = []
