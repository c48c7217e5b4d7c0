# `python tools/book.py docs` builds the site from these settings.
project:
  type: website
  output-dir: _docs

format:
  html:
    from: markdown+lists_without_preceding_blankline-citations  # as JupyterLab reads it
    theme:
      light: [cosmo, theme.scss]
      dark: [cosmo, theme.scss, dark.scss]
    respect-user-color-scheme: true
    highlight-style: a11y
    toc: true
    html-math-method: mathml
    html-table-processing: none

website:
  title: cgp_lit
  search: {location: navbar, type: overlay}
  navbar:
    left:
      - {text: Tutorial, href: guides/01_tutorial.ipynb}
      - text: Widgets
        menu:
          - {text: All six, href: widgets/00_widgets.ipynb}
          - {text: Genome, href: widgets/01_genome.ipynb}
          - {text: Blend, href: widgets/02_blend.ipynb}
          - {text: Live run, href: widgets/03_live_run.ipynb}
          - {text: Race, href: widgets/04_race.ipynb}
          - {text: SASC step, href: widgets/05_sasc_step.ipynb}
          - {text: Fund lab, href: widgets/06_fund_lab.ipynb}
      - {text: Contents, href: contents.md}
      - {text: API, href: reference/api/index.md}
      - {text: Glossary, href: reference/glossary.md}
      - {text: Limits, href: reference/limits.md}

  # The order of the book, which nbs/contents.md and the "Next" links follow too. A pattern takes, in the order of
  # their names, the pages that are named nowhere here and that no earlier pattern took.
  sidebar:
    - title: The book
      style: floating
      contents:
        - section: 1. Start
          contents:
            - {text: Home, href: index.ipynb}
            - guides/01_tutorial.ipynb
            - widgets/00_widgets.ipynb
        - section: 2. Genetic programming
          contents:
            - programs/00_programs.ipynb
            - evolution/02_selection.ipynb
            - evolution/00_loop.ipynb
        - section: 3. Cartesian GP and real-valued crossover
          contents:
            - cgp/01_genomes.ipynb
            - cgp/02_decoding.ipynb
            - cgp/04_mutation.ipynb
            - cgp/05_crossover.ipynb
            - papers/01_crossover.ipynb
        - section: 4. Trees and SASC
          contents:
            - trees/01_trees.ipynb
            - trees/03_crossover.ipynb
            - trees/05_meta_control.ipynb
            - trees/06_semantics.ipynb
            - trees/08_sasc.ipynb
            - trees/10_blocks.ipynb
            - papers/02_sasc.ipynb
            - section: Beyond the paper
              contents:
                - papers/17_why_rho_is_low.ipynb
                - trees/13_improved.ipynb
                - papers/18_improved.ipynb
        - section: 5. The lab
          contents:
            - section: Your own steps and problems
              contents: ["guides/*_own_*", guides/18_semantic_crossover.ipynb]
            - section: Running a search
              contents: [cgp/06_search.ipynb, trees/09_search.ipynb, "evolution/1*", "evolution/2[0-2]*"]
            - section: Studies
              contents:
                - guides/15_studies.ipynb
                - guides/16_cluster.ipynb
                - guides/19_does_crossover_help.ipynb
                - guides/22_crossovers_for_trees.ipynb
                - "lab/0[1-8]*"
            - section: Later operators
              contents:
                - cgp/18_more_mutations.ipynb
                - cgp/07_later_crossovers.ipynb
                - cgp/08_skip_and_reorder.ipynb
                - cgp/16_meta_control.ipynb
                - cgp/17_grafting.ipynb
                - trees/16_ssc.ipynb
                - trees/15_more_measures.ipynb
                - trees/14_labels.ipynb
            - section: Other readings of the papers
              contents: ["papers/[12]*_readings*", papers/21_improved_trials.ipynb]
        - section: 6. Applications
          contents: ["guides/*"]
        - section: 7. Inside
          contents:
            - {section: Kernels, contents: ["machine/*"]}
            - {section: Programs, contents: ["programs/*"]}
            - {section: Problems, contents: ["problems/*"]}
            - {section: The engine, contents: ["evolution/*"]}
            - {section: Cartesian GP, contents: ["cgp/*"]}
            - {section: Trees, contents: ["trees/*"]}
            - {section: The lab, contents: ["lab/*"]}
            - {section: The papers, contents: ["papers/*"]}
            - {section: The regressor, contents: ["regressor/*"]}
            - {section: Funds, contents: ["funds/*"]}
            - {section: Files, contents: ["files/*"]}
            - {section: The widgets' code, contents: ["widgets/[1-9]*"]}
            - {section: The commands, contents: ["cli/*"]}
            - {section: Support, contents: ["support/*", "api*"]}
        - section: 8. Reference and benchmarks
          contents:
            - contents.md
            - reference/glossary.md
            - reference/limits.md
            - {section: Benchmarks, contents: ["benchmarks/*"]}
    - title: The widgets
      contents: ["widgets/0*"]
    - title: API
      contents:
        - {text: All names, href: reference/api/index.md}
        - "reference/api/*"
