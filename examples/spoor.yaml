# yaml-language-server: $schema=../spoor.schema.json
# Spoor reads this file from the folder it runs in, or from --config.

# US dollars per million tokens.
prices:
  my-fine-tune:
    input: 3
    output: 15
    cacheRead: 0.3
    cacheWrite: 3.75

# A run that breaks one of these has failed.
contracts:
  writeWithin: [".", "/tmp"]
  blockedCommands: ["rm -rf /", "git push", "DROP TABLE"]
  maxCalls: { Bash: 10 }
  noSecrets: true
  mustFinish: true
  maxCostUsd: 0.25

# What `spoor check` asks of the runs together.
gate:
  minPassRate: 0.5
  minCases: 4
  maxTotalCostUsd: 1
