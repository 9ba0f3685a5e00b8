"""Who is in the cohort, and which column is what?"""

from pages.components import session
from pages.components.upload import draft
from pages.components.upload.start import show_start

sources = draft.pending() or session.current_sources()
show_start(sources)
# The first screen needs no tables, so it does not wait for the libraries that read them.
if sources or session.current_cohort_id():
    from pages.components.upload.review import show_review

    show_review(sources)
