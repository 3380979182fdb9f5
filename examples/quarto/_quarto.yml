project:
  type: website
  # Shared links point at this page, which Quarto would not copy by itself.
  resources: [mcmc-lab.html]

website:
  title: Course notes
  navbar:
    left: [notes.qmd, slides.qmd]
