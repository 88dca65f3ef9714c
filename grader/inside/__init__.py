"""What runs in a sandboxed child. A student's code can rewrite any of it, so none of it is trusted."""
