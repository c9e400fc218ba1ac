"""A local OpenAI-compatible server that records each request and returns the responses that a test sets."""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROBES = ("q1_prob", "q2_value", "q3_ev")
USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def parts(self):
        return self.body["messages"][-1]["content"]

    @property
    def text(self):
        return self.parts[-1]["text"]

    @property
    def images(self):
        return [part["image_url"]["url"] for part in self.parts if part["type"] == "image_url"]

    @property
    def actions(self):
        return re.findall(r"^- (\w+): (?:pass|shoot)", self.text, re.MULTILINE)


@dataclass
class Response:
    body: dict
    status: int = 200
    is_truncated: bool = False


def create_completion(content, finish_reason="stop", **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **message}}
    body = {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "usage": USAGE}
    return Response(body | {"choices": [choice | {"finish_reason": finish_reason}]})


def create_error(status, message="no", code=None, error_type="error"):
    return Response({"error": {"message": message, "type": error_type, "code": code}}, status)


def prefer_last_option(request):
    """A well-formed reply, under either protocol, whose answer is the last option listed."""
    if "ANSWER:" in request.text:
        return create_completion(f"<think>ANSWER: {request.actions[0]}</think>ANSWER: {request.actions[-1]}")
    ratings = {action: (index + 1) / 16 for index, action in enumerate(request.actions)}
    return create_completion(json.dumps(dict.fromkeys(PROBES, ratings)))


class ModelServer(ThreadingHTTPServer):
    """`handle(request)` returns each Response, or None to close the connection. Use as a context manager."""

    request_queue_size = 256

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), RequestHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.handle = prefer_last_option

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class RequestHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        response = self.server.handle(request)
        if response is None:
            return
        content = json.dumps(response.body).encode()[: 40 if response.is_truncated else None]
        self.send_response(response.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
