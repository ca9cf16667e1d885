- id: verify
  name: verify
  description: Check the mathematics in Markdown, LaTeX and notebooks
  entry: verify check --force-exclude
  language: python
  files: (?i)\.(md|markdown|mdx|qmd|rmd|tex|ltx|ipynb)$
  require_serial: true
