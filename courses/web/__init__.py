"""Pages and the API: access checks, middleware, and views, forms and URLs by feature."""
