"""The pages of runs and their results."""

from fastapi import APIRouter

ROUTERS: list[APIRouter] = []
