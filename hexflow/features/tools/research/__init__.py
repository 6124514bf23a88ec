"""Searching the web and reading its pages. All but `tool` is imported only when she does."""

import warnings

# Trafilatura tries urllib3's SOCKS support for its own downloader, which is never used here.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")
