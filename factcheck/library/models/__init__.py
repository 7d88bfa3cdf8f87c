from factcheck.library.models.index import Encoded, Entry, Match, PictureVector, Revision
from factcheck.library.models.sources import Capture, Source
from factcheck.library.models.stories import Story, Verdict

__all__ = ["Capture", "Encoded", "Entry", "Match", "PictureVector", "Revision", "Source", "Story", "Verdict"]
