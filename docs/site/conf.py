"""Sphinx settings. `tools/build_site.py` puts the pages beside this file."""

project = html_title = "treelab"
author = "the treelab authors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
exclude_patterns = ["README.md", "static"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath", "deflist"]
myst_heading_anchors = 3
default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "navbar_persistent": [],  # or there are two search boxes
    "home_page_in_toc": True,
    "use_fullscreen_button": False,
    "footer_content_items": [],
}
html_context = {"default_mode": "auto"}
html_use_index = False
html_static_path = ["static"]
html_css_files = ["course.css"]
html_show_search_summary = False  # summaries are fetched, which a page opened from disk may not do
