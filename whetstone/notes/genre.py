"""Notes that as a whole say something other than how this repository is today."""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache

from whetstone.notes.note import Note

RETIRED = "the note says that it is no longer in force"
RECORD = "the note is a record of past work"
GUIDE = "a guide to migrating names the old on purpose"

_OPENING_LINES = 12
_ITSELF = r"this (?:skill|file|doc|document|guide|note|rule|command|agent|workflow|page)"
_RETIRED = re.compile(
    rf"\b{_ITSELF} (?:is|was|has been) (?:now )?\W{{0,2}}"
    r"(?:deprecated|retired|obsolete|archived|superseded|historical|no longer)"
    r"|\b(?:kept|retained|preserved) (?:only )?for historical\b"
    r"|^\W*+(?:(?:status|description)\W++)?(?:deprecated|retired|obsolete|archived|superseded)"
    r"(?:\W*+$|[*\])]*+(?:[:.](?![*\s]*+`)| [-—–]| by| in favou?r))"
    r"|^deprecated: true|本文档?已(?:废弃|过时|归档)",
    re.I,
)
_RECORD = re.compile(
    rf"\b{_ITSELF} (?:summari[sz]es|records|describes) (?:all )?the (?:\w+ )?"
    r"(?:changes|fixes|work|findings|results)\b"
    r"|^\W*+(?:date|(?:analysis|report|review|audit) date|completed(?: on)?)\W++.{0,20}\b20\d\d\b"
    r"|^\W*+status\W++(?:complete|completed|done|implemented|resolved|draft|proposed)\W*+$",
    re.I,
)
_STANDING = re.compile(r"(?:^|/)(?:CLAUDE|AGENTS?|GEMINI|SKILL)[\w.]*\.md$|rules|instructions")
_SKETCH = re.compile(
    r"\bfree to (?:rename|restructure|reorgani[sz]e|rearrange)\b"
    r"|\b(?:is|just|only) an? (?:example|sample|suggested|proposed) (?:\w+ )?(?:structure|layout)\b"
)
_SKETCH_WORDS = ("free to re", " example ", " sample ", " suggested ", " proposed ")
_MIGRATION = re.compile(r"(?<![a-z])(?:migrat(?:e|ing|ion)|upgrad(?:e|es|ing))(?![a-z])", re.I)
_OF_DATA = re.compile(r"\b(?:database|db|schema|sql|tables?|columns?)\b", re.I)


@lru_cache(maxsize=256)
def doubt(note: Note) -> str | None:
    """Why nothing that fails in this note shows a mistake."""
    lines = note.lines[:_OPENING_LINES]
    opening = [line.text[:300] for line in lines if line.block in ("prose", "front")]
    if any(map(_RETIRED.search, opening)):
        return RETIRED
    # An agent dates what it remembers, and people date the notes that always load.
    may_be_record = note.origin == "project" and not _STANDING.search(note.file)
    return RECORD if may_be_record and any(map(_RECORD.search, opening)) else None


@lru_cache(maxsize=64)
def is_a_sketch(note: Note) -> bool:
    """Whether the note says that the layout which it describes is only a suggestion."""
    text = note.text.lower()
    return any(word in text for word in _SKETCH_WORDS) and _SKETCH.search(text) is not None


@lru_cache(maxsize=256)
def is_migration_guide(note: Note) -> bool:
    """Whether it is about leaving an old interface. One on migrating data is about today's code."""
    name = note.file.removeprefix(posixpath.dirname(note.skill or note.file))
    opening = " ".join(line.text[:300] for line in note.lines[:3])
    return bool(_MIGRATION.search(name)) and not _OF_DATA.search(f"{name} {opening}")
