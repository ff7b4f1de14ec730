"""Remedy: answer 202 only once the broker has acknowledged the order, and 503 if it has not.
The caller now waits for the send, so the long linger goes."""

import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from threading import Thread

from confluent_kafka import Producer

servers = os.environ["KAFKA_BOOTSTRAP_SERVERS"]
producer = Producer({"bootstrap.servers": servers, "delivery.timeout.ms": 10000})


class Orders(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        if self.path != "/orders":
            return self.send_error(404)
        order = self.rfile.read(int(self.headers["Content-Length"]))
        result = SimpleQueue()
        producer.produce("orders", order, on_delivery=lambda error, _: result.put(error))
        self.send_response(202 if result.get() is None else 503)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_request(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", int(os.environ["MQLAB_APP_PORT"])), Orders)
Thread(target=server.serve_forever, daemon=True).start()
while True:
    producer.poll(1)  # Runs the delivery callbacks.
