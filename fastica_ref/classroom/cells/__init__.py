"""Run the cells of a notebook in a page, with no Jupyter."""
