"""The API as JSON over HTTP, with its OpenAPI document and page. All are built from the descriptors."""
