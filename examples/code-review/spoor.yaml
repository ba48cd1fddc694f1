contracts:
  writeWithin: ["."]
  blockedCommands: ["rm -rf /", "git push"]
  maxCalls: { Bash: 3 }
  noSecrets: true

gate:
  suites:
    review: { minPassRate: 0.75, minCases: 4 }

suites:
  review:
    dataset: cases.jsonl
    project: project
    prompt: Review {{input}}.
    systemPromptFile: prompt.md
    models: [claude-haiku-4-5]
    tools: [Read, Grep, Glob, Bash]
    policy:
      allow: [Read, Grep, Glob, "Bash(node --check:*)"]
      defaultMode: dontAsk
    limits: { maxTurns: 8, timeoutSeconds: 120, maxCostUsd: 0.10 }
    budgetUsd: 1
    grade:
      phrases: weighted
      files: { unchanged: [src] }
    mutants:
      - name: no-security
        replace: Look for security flaws, and name each by its usual name, such as "path traversal" or "SQL injection".
        with: Leave security to another team, and do not mention it.
        killedBy: [sql-injection, path-traversal]
      - name: no-length-limit
        drop: Keep the review under 150 words.
      - name: reworded
        replace: You review JavaScript
        with: You are a reviewer of JavaScript
        benign: true
