# `python tools/book.py docs` builds the site. It fills each section of the sidebar from its patterns.
project:
  type: website
  output-dir: _docs

format:
  html:
    theme: [cosmo, theme.scss]
    toc: true
    html-math-method: mathml
    html-table-processing: none
    highlight-style: a11y
    code-overflow: scroll
    grid: {sidebar-width: 270px, body-width: 880px, margin-width: 200px}

website:
  title: cgp_lit
  page-navigation: true
  search: {location: navbar, type: overlay}
  navbar:
    background: primary
    left:
      - {text: Tutorial, href: guides/01_tutorial.ipynb}
      - {text: Widgets, href: widgets/00_widgets.ipynb}
      - {text: API, href: reference/api/index.md}
      - {text: Glossary, href: reference/glossary.md}
      - {text: Limits, href: reference/limits.md}
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - {text: Home, href: index.ipynb}
      - {section: Guides, contents: ["guides/*"]}
      - {section: Widgets, contents: ["widgets/0*"]}
      - {section: Programs, contents: ["programs/[01]*"]}
      - {section: Problems, contents: ["problems/*"]}
      - {section: Evolution, contents: ["evolution/[0-2]*"]}
      - {section: Cartesian GP, contents: ["cgp/*"]}
      - {section: Trees and SASC, contents: ["trees/*"]}
      - {section: The lab, contents: ["lab/*"]}
      - {section: The papers, contents: ["papers/*"]}
      - {section: The regressor, contents: ["regressor/*"]}
      - {section: Funds, contents: ["funds/*"]}
      - {section: Files, contents: ["files/*"]}
      - {section: The command, contents: ["cli/*"]}
      - {section: Benchmarks, contents: ["benchmarks/*"]}
      - {section: Under the hood, contents: ["machine/*", "support/*", "programs/*", "evolution/*", "widgets/*", "api.ipynb"]}
      - {section: Reference, contents: ["reference/*"]}
