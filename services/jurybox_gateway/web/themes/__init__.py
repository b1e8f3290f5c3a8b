"""The pages that say what to fix first."""

from fastapi import APIRouter

ROUTERS: list[APIRouter] = []
