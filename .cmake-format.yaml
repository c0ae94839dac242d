format:
  line_width: 100
lint:
  # Docstrings and comments on everything, and forms of file() that the linter does not know.
  disabled_codes: [C0111, C0113, E1126]
  local_var_pattern: "[A-Za-z][A-Za-z0-9_]*"
  private_var_pattern: "[A-Za-z_][A-Za-z0-9_]*"
  public_var_pattern: "[A-Za-z][A-Za-z0-9_]*"
