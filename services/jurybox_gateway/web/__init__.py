"""The web app: server-rendered pages over the API's handlers."""
