"""The baseline of inference.py: an Inspect task, with Inspect's defaults, that sends prepared requests."""

import json
import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentText, ResponseSchema
from inspect_ai.solver import Generate, Solver, TaskState, solver


def main(bodies_path: str, model: str, base_url: str) -> None:
    bodies = json.loads(Path(bodies_path).read_bytes())

    @solver
    def generate_with_schema() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            schema = bodies[int(state.sample_id) - 1]["response_format"]["json_schema"]
            response_schema = ResponseSchema(name=schema["name"], json_schema=schema["schema"], strict=schema["strict"])
            return await generate(state, response_schema=response_schema)

        return solve

    texts = [body["messages"][0]["content"][0]["text"] for body in bodies]
    samples = [Sample(input=[ChatMessageUser(content=[ContentText(text=text)])]) for text in texts]
    task = inspect_ai.Task(dataset=samples, solver=generate_with_schema())
    inspect_ai.eval(task, model=model, model_base_url=base_url, display="plain")


if __name__ == "__main__":
    main(*sys.argv[1:])
