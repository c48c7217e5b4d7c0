"""The sidebar, the breadcrumbs and the previous and next links of a page of the site, in Quarto's markup.

Quarto would take longer over a sidebar of this size than over the page beside it.
"""

import html
import re
from pathlib import Path

from chapters import relative
from sidebar import Page, Section

SECTION = """<li class="sidebar-item sidebar-item-section"><div class="sidebar-item-container">
<button class="sidebar-item-text sidebar-link{closed}" data-bs-toggle="collapse" data-bs-target="#{id}" aria-expanded="{is_open}">
{title}<i class="bi bi-chevron-right" aria-hidden="true"></i></button></div>
<ul id="{id}" class="collapse list-unstyled sidebar-section{shown}">{items}</ul></li>"""


def label(entry: Page | Section) -> str:
    return re.sub(r"`([^`]*)`", r"<code>\1</code>", html.escape(entry.title))


def link(page: Page, here: Path, classes: str, text: str) -> str:
    return f'<a href="{relative(page.path.with_suffix(".html"), here)}" class="{classes}">{text}</a>'


def items(section: Section, here: Path, id: str) -> str:
    """A section's entries. Only the groups around the present page are open."""
    found = []
    for number, entry in enumerate(section.entries):
        if isinstance(entry, Page):
            text = link(
                entry, here, "sidebar-item-text sidebar-link" + " active" * (entry.path == here), label(entry)
            )
            found.append(f'<li class="sidebar-item"><div class="sidebar-item-container">{text}</div></li>')
        else:
            is_open, inner = entry.holds(here), f"{id}-{number}"
            state = {
                "closed": " collapsed" * (not is_open),
                "shown": " show" * is_open,
                "is_open": str(is_open).lower(),
            }
            found.append(
                SECTION.format(id=inner, title=label(entry), items=items(entry, here, inner), **state)
            )
    return "".join(found)


def trail(section: Section, here: Path) -> list[Section]:
    """The groups that hold a page, from the outside in."""
    inner = [entry for entry in section.entries if isinstance(entry, Section) and entry.holds(here)]
    return inner and [inner[0], *trail(inner[0], here)]


def crumbs(sidebar: Section, here: Path) -> str:
    links = [link(next(group.pages()), here, "", label(group)) for group in trail(sidebar, here) or [sidebar]]
    return (
        '<ol class="breadcrumb">' + "".join(f'<li class="breadcrumb-item">{a}</li>' for a in links) + "</ol>"
    )


def neighbours(sidebar: Section, here: Path) -> str:
    order = [None, *sidebar.pages(), None]
    at = next((number for number, page in enumerate(order) if page and page.path == here), None)
    if at is None:
        return ""
    sides = []
    for side, page, pattern in [("previous", order[at - 1], "← {}"), ("next", order[at + 1], "{} →")]:
        text = (
            link(page, here, "pagination-link", f"<span>{pattern.format(label(page))}</span>") if page else ""
        )
        sides.append(f'<div class="nav-page nav-page-{side}">{text}</div>')
    return f'<nav class="page-navigation">{"".join(sides)}</nav>'


def sidebar_of(here: Path, sidebars: list[Section]) -> Section:
    return next((sidebar for sidebar in sidebars if sidebar.holds(here)), sidebars[0])


def with_navigation(page: str, here: Path, sidebars: list[Section]) -> str:
    """A page's HTML with its navigation put in, or brought up to date."""
    sidebar = sidebar_of(here, sidebars)
    menu = f'<ul class="list-unstyled mt-1">{items(sidebar, here, "group")}</ul></div>'
    path = crumbs(sidebar, here)
    above_title = (
        f'<nav class="quarto-page-breadcrumbs quarto-title-breadcrumbs d-none d-lg-block">{path}</nav>'
    )
    for place, markup in [
        (r'(<div class="sidebar-menu-container">).*?(</nav>)', menu),
        (r'(<nav class="quarto-page-breadcrumbs" aria-label="breadcrumb">).*?(</nav>)', path),
        (r'(<header id="title-block-header"[^>]*>)(?:<nav.*?</nav>)?()', above_title),
        (
            r'()(?:<nav class="page-navigation">.*?</nav>)?(</div> <!-- /content -->)',
            neighbours(sidebar, here),
        ),
    ]:
        page = re.sub(
            place, lambda match, new=markup: match[1] + new + match[2], page, count=1, flags=re.DOTALL
        )
    return page
