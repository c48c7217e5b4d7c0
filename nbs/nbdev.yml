project:
  output-dir: _docs
