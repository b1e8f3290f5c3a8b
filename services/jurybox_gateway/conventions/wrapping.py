"""Puts the conventions round each handler."""

from collections.abc import AsyncIterable, AsyncIterator, Callable
from functools import partial, wraps
from typing import Any, TypeVar

from jurybox.methods import METHODS, Method
from jurybox_gateway.conventions import page_tokens
from jurybox_gateway.conventions.once import Once
from jurybox_gateway.conventions.validation import validate
from jurybox_gateway.requests import ProjectHandlers

H = TypeVar("H", bound=type[ProjectHandlers])
Handler = Callable[[Any, Any], Any]


def with_conventions(handlers: H) -> H:
    """Wraps the class's own methods, so that no transport can pass them by and a new call has them too."""
    for method in METHODS.values():
        if handle := getattr(handlers, method.python_name, None):
            wrap = _upload if method.uploads else _stream if method.streams else _unary
            setattr(handlers, method.python_name, wraps(handle)(wrap(method, handle)))
    return handlers


def _unary(method: Method, handle: Handler) -> Handler:
    async def call(self: ProjectHandlers, request: Any) -> Any:
        validate(request)
        if method.takes("page_token"):
            return await page_tokens.answer(self._project, partial(handle, self), request)
        if method.takes("request_id") and request.request_id:
            once = Once(self._runtime, self._project, method, request.request_id)
            return await once.unary(partial(handle, self), request)
        return await handle(self, request)

    return call


def _stream(method: Method, handle: Handler) -> Handler:
    async def call(self: ProjectHandlers, request: Any) -> AsyncIterator[Any]:
        validate(request)
        async for response in handle(self, request):
            yield response

    return call


def _upload(method: Method, handle: Handler) -> Handler:
    async def call(self: ProjectHandlers, requests: AsyncIterable[Any]) -> Any:
        rest = aiter(requests)
        first = await anext(rest, method.request())
        validate(first)

        async def parts() -> AsyncIterator[Any]:
            yield first
            async for part in rest:
                validate(part)
                yield part

        if method.takes("request_id") and first.request_id:
            once = Once(self._runtime, self._project, method, first.request_id)
            return await once.upload(partial(handle, self), parts())
        return await handle(self, parts())

    return call
