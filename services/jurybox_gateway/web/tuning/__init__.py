"""The pages that tune a judge's prompt."""

from fastapi import APIRouter

ROUTERS: list[APIRouter] = []
