"""Bug: it answers 202 while the order still lingers in the producer. If the process dies then,
the caller has been told yes, and the order is nowhere."""

import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from confluent_kafka import Producer

producer = Producer({"bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"], "linger.ms": 500})


class Orders(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        if self.path != "/orders":
            return self.send_error(404)
        producer.produce("orders", self.rfile.read(int(self.headers["Content-Length"])))
        producer.poll(0)
        self.send_response(202)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_request(self, *_):
        pass


ThreadingHTTPServer(("127.0.0.1", int(os.environ["MQLAB_APP_PORT"])), Orders).serve_forever()
