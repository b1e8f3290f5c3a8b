"""What people read in a browser: the templates, their charts, and the report that is built from them."""
