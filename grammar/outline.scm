; The entries of the outline. A heading's level is the number in its marker's node type.

(atx_heading
  [(atx_h1_marker) (atx_h2_marker) (atx_h3_marker) (atx_h4_marker) (atx_h5_marker) (atx_h6_marker)] @level
  heading_content: (_) @title) @heading

(setext_heading
  heading_content: (_) @title
  [(setext_h1_underline) (setext_h2_underline)] @level) @heading
