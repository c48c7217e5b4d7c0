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
            - evolution/01_selection.ipynb
            - evolution/02_step_by_step.ipynb
        - section: 3. Cartesian GP and real-valued crossover
          contents:
            - cgp/01_genomes.ipynb
            - cgp/02_decoding.ipynb
            - cgp/03_mutation.ipynb
            - cgp/04_crossover.ipynb
            - papers/01_crossover.ipynb
        - section: 4. Trees and SASC
          contents:
            - trees/01_trees.ipynb
            - trees/02_crossover.ipynb
            - trees/03_meta_control.ipynb
            - trees/04_semantics.ipynb
            - trees/05_sasc.ipynb
            - problems/10_funds.ipynb
            - trees/06_blocks.ipynb
            - papers/02_sasc.ipynb
            - section: Beyond the paper
              contents:
                - papers/17_why_rho_is_low.ipynb
                - trees/07_improved.ipynb
                - papers/18_improved.ipynb
        - section: 5. The lab
          contents:
            - section: Your own steps and problems
              contents:
                - guides/10_own_crossover.ipynb
                - guides/11_own_mutation.ipynb
                - guides/12_own_primitive.ipynb
                - guides/13_own_loss.ipynb
                - guides/14_own_measure.ipynb
                - guides/17_own_selection.ipynb
                - guides/18_semantic_crossover.ipynb
                - guides/21_balance_a_pole.ipynb
                - guides/23_a_series.ipynb
            - section: Studies
              contents:
                - guides/15_studies.ipynb
                - guides/16_cluster.ipynb
                - guides/19_does_crossover_help.ipynb
                - guides/22_crossovers_for_trees.ipynb
                - lab/01_studies.ipynb
                - lab/13_differences.ipynb
                - lab/02_statistics.ipynb
                - lab/07_suites.ipynb
                - lab/08_tuning.ipynb
                - lab/09_tables.ipynb
                - lab/10_stores.ipynb
                - support/03_settings.ipynb
            - section: Runs
              contents:
                - evolution/10_evolve.ipynb
                - evolution/11_runs.ipynb
                - evolution/12_watching.ipynb
                - evolution/13_starts.ipynb
                - evolution/14_asking.ipynb
                - evolution/22_checkpoints.ipynb
            - section: Problems
              contents:
                - problems/01_regression.ipynb
                - problems/05_named_regressions.ipynb
                - problems/08_scaling.ipynb
                - problems/07_tasks.ipynb
            - section: Other ways to search
              contents:
                - evolution/04_strategies.ipynb
                - evolution/16_pareto.ipynb
                - evolution/17_lexicase.ipynb
                - evolution/07_rates.ipynb
                - evolution/20_phases.ipynb
                - evolution/21_islands.ipynb
                - evolution/18_context.ipynb
            - section: Later operators for CGP
              contents:
                - cgp/10_toolkit.ipynb
                - cgp/05_more_mutations.ipynb
                - cgp/08_skip_and_reorder.ipynb
                - cgp/07_later_crossovers.ipynb
                - cgp/11_constants.ipynb
                - cgp/12_recurrence.ipynb
                - cgp/16_meta_control.ipynb
                - cgp/17_grafting.ipynb
            - section: Later operators for trees
              contents:
                - trees/14_more_measures.ipynb
                - trees/15_ssc.ipynb
                - trees/13_labels.ipynb
            - section: Other readings of the papers
              contents:
                - papers/09_readings.ipynb
                - papers/20_crossover_readings.ipynb
                - papers/19_sasc_readings.ipynb
                - papers/21_improved_trials.ipynb
        - section: 6. Applications
          contents:
            - section: Circuits
              contents:
                - guides/20_circuits.ipynb
                - problems/02_circuits.ipynb
                - problems/03_named_circuits.ipynb
            - section: Formulas
              contents:
                - guides/30_formulas.ipynb
                - "regressor/*"
            - section: Funds
              contents:
                - guides/40_replicating_a_fund.ipynb
                - "funds/*"
            - guides/41_files.ipynb
        - section: 7. Inside
          contents:
            - section: Kernels
              contents:
                - machine/01_kernels.ipynb
                - machine/02_pointers.ipynb
                - machine/05_instructions.ipynb
                - machine/03_random.ipynb
                - machine/10_draws.ipynb
                - "machine/*"
            - section: Programs
              contents:
                - "programs/*"
            - section: Problems
              contents:
                - "problems/*"
            - section: The engine
              contents:
                - evolution/29_population.ipynb
                - evolution/30_representations.ipynb
                - evolution/05_operators.ipynb
                - evolution/06_breeding.ipynb
                - evolution/15_members.ipynb
                - evolution/24_pairing.ipynb
                - evolution/08_scoring.ipynb
                - evolution/03_survival.ipynb
                - evolution/09_loop.ipynb
                - evolution/31_assembly.ipynb
            - section: Cartesian GP
              contents:
                - cgp/20_layout.ipynb
                - cgp/21_grid.ipynb
                - cgp/22_genes.ipynb
                - cgp/23_bit_sets.ipynb
                - cgp/24_active_cache.ipynb
                - cgp/25_lowering.ipynb
                - cgp/26_point_mutation.ipynb
                - cgp/09_shortcut.ipynb
                - cgp/15_every_node.ipynb
                - cgp/06_search.ipynb
                - cgp/14_starts.ipynb
                - cgp/13_columns.ipynb
                - "cgp/*"
            - section: Trees
              contents:
                - trees/20_nodes.ipynb
                - trees/19_shapes.ipynb
                - trees/21_splicing.ipynb
                - trees/08_mutation.ipynb
                - evolution/23_rho.ipynb
                - trees/22_weights.ipynb
                - trees/23_adapting.ipynb
                - trees/24_marks.ipynb
                - trees/25_similarity.ipynb
                - trees/10_measures.ipynb
                - trees/26_rejection.ipynb
                - trees/28_heights.ipynb
                - trees/12_toolkit.ipynb
                - trees/09_search.ipynb
                - trees/27_tree_objects.ipynb
                - "trees/*"
            - section: Saving and resuming
              contents:
                - evolution/40_descriptions.ipynb
                - evolution/42_job_parts.ipynb
                - evolution/43_trials.ipynb
                - evolution/44_headers.ipynb
                - evolution/41_states.ipynb
                - evolution/45_first_format.ipynb
                - lab/14_reading.ipynb
            - section: Around the loop
              contents:
                - "evolution/*"
            - section: The lab's machinery
              contents:
                - "lab/*"
            - section: How the papers are judged
              contents:
                - "papers/*"
            - section: Files
              contents:
                - "files/*"
            - section: The widgets' code
              contents:
                - widgets/27_names.ipynb
                - widgets/10_views.ipynb
                - widgets/16_controls.ipynb
                - widgets/15_stored.ipynb
                - "widgets/[1-9]*"
            - section: The commands
              contents:
                - "cli/*"
            - section: Support
              contents:
                - "support/*"
                - "api*"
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
