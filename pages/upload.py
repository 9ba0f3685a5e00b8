"""Who is in the cohort, and which column is what?"""

import streamlit as st

from pages.components import session
from pages.components.upload import draft
from pages.components.upload.start import show_start

sources, editable = draft.pending(), True
# The first screen needs no tables, so it does not wait for the libraries that read them.
if sources or session.current_cohort_id():
    from pages.components.upload.review import show_review
    from pages.components.upload.stored import stored_sources

    start, notices = st.container(), st.container()
    if sources is None:
        with notices:
            sources, editable = stored_sources()
    with start:
        show_start(sources, editable)
    show_review(sources if editable else None)
else:
    with st.container():
        show_start(None)
