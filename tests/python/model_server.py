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


def create_batch(file_id):
    counts = {"completed": 1, "failed": 0, "total": 1}
    return Response(
        {"id": file_id, "status": "completed", "output_file_id": file_id, "created_at": 0, "request_counts": counts}
    )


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
        self.batch_sizes = []
        self.files = []
        self.handle = prefer_last_option

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class RequestHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.endswith("/files"):
            self.send_json(self.run_batch(content))
        elif self.path.endswith("/batches"):
            self.send_json(create_batch(json.loads(content)["input_file_id"]))
        else:
            self.send_json(self.handle_body(json.loads(content)))

    def do_GET(self):
        identifier = self.path.removesuffix("/content").rpartition("/")[2]
        if "/batches/" in self.path:
            self.send_json(create_batch(identifier))
        elif "/files/" in self.path:
            self.send_content(200, self.server.files[int(identifier)])
        else:
            self.send_json(create_error(404))

    def handle_body(self, body):
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        return self.server.handle(request)

    def run_batch(self, upload):
        """Answer the requests in a file for OpenAI's Batch API. The file, its batch and its results share an id."""
        results = []
        for line in re.findall(rb'^\{"custom_id".*\}', upload, re.MULTILINE):
            item = json.loads(line)
            response = self.handle_body(item["body"])
            result = {
                "custom_id": item["custom_id"],
                "response": {"status_code": response.status, "body": response.body},
            }
            results.append(json.dumps(result))
        self.server.batch_sizes.append(len(results))
        self.server.files.append("\n".join(results).encode())
        return Response({"id": str(len(self.server.files) - 1)})

    def send_json(self, response):
        if response is None:
            return
        self.send_content(response.status, json.dumps(response.body).encode()[: 40 if response.is_truncated else None])

    def send_content(self, status, content):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
