project:
  type: website

format:
  html:
    theme: [cosmo, theme.scss]
    toc: true
    html-math-method: mathml

website:
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    contents:
      - text: Home
        href: index.ipynb
      - section: Programs
        contents: [auto: "core/[01]*.ipynb"]
      - section: Problems
        contents: problems/*.ipynb
      - section: Evolution
        contents: evolution/*.ipynb
      - section: Cartesian GP
        contents: cgp/*.ipynb
      - section: Experiments
        contents: experiments/*.ipynb
      - section: The papers
        contents: papers/*.ipynb
      - section: Benchmarks
        contents: benchmarks/*.ipynb
      - section: The command
        contents: cli/*.ipynb
      - section: Under the hood
        contents: core/2*.ipynb

metadata-files: [nbdev.yml]
