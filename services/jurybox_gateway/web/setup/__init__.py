"""The pages that take a suite from a description to its first run."""

from fastapi import APIRouter

ROUTERS: list[APIRouter] = []
