"""Run `pytest` here, then `spoor import runs`."""

import asyncio

import pytest


async def query(prompt):
    """A canned agent, so that the example is free to run. Yours is `claude_agent_sdk.query`."""
    answer = "SQL injection in findUser." if "users.js" in prompt else "No issues found"
    yield {"type": "assistant", "message": {"model": "claude-haiku-4-5", "content": [{"type": "text", "text": answer}]}}
    yield {"type": "result", "subtype": "success", "is_error": False, "result": answer, "total_cost_usd": 0.002}


@pytest.mark.parametrize("file, expected", [("users.js", "SQL injection"), ("money.js", "No issues found")])
def test_review(spoor, file, expected):
    prompt = f"Review src/{file}."

    async def review():
        return [message async for message in spoor.record(query(prompt), prompt=prompt, case=file)]

    assert expected in asyncio.run(review())[-1]["result"]
