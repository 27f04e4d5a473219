; Blocks that fold. Sections fold by the outline, and the frontmatter by its fences.

[
  (fenced_code_block)
  (indented_code_block)
  (list_item)
  (block_quote)
  (pipe_table)
  (html_block)
] @fold
