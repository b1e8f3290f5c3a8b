"""The pages of releases."""

from fastapi import APIRouter

ROUTERS: list[APIRouter] = []
