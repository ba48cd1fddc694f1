# US dollars per million tokens. Spoor reads this file from the folder it runs in, or from --config.
prices:
  my-fine-tune:
    input: 3
    output: 15
    cacheRead: 0.3
    cacheWrite: 3.75
