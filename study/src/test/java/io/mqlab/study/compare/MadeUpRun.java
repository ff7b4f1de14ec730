package io.mqlab.study.compare;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** A passing run at a fixed rate. A test changes the parts of its JSON that it is about. */
public final class MadeUpRun {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final AtomicLong IDS = new AtomicLong();
  private static final ObjectNode USUAL =
      parse(
          """
          {"format": 1, "verdict": "pass", "reason": "All is well.", "mode": "bench",
           "name": "bench-kafka", "target": "kafka", "client": "kafka-clients 4.4.0",
           "phases": {"warmupEndMs": 5000, "loadEndMs": 35000, "endMs": 36000},
           "messages": {"acknowledged": 35000, "failed": 0, "indeterminate": 0, "lost": 0},
           "throughput": {"sentPerSecond": 1000, "receivedPerSecond": 1000, "targetPerSecond": 1000},
           "latency": {"publish": {"count": 30000, "p50Ms": 2, "p99Ms": 10},
                       "endToEnd": {"count": 30000, "p50Ms": 3, "p99Ms": 15}},
           "timeouts": "stock", "startedAt": "2027-01-05T09:30:00Z", "cpu": {},
           "losses": [], "nodes": [], "sendErrors": {},
           "faults": [], "findings": [], "checks": {"delivery": {"verdict": "pass"}},
           "settings": {"run.rate": "1k", "run.size": "1KiB", "producer.acks": "all"},
           "environment": {"cores": "8"}}
          """,
          ObjectNode.class);

  private final ObjectNode json =
      USUAL.deepCopy().put("runId", String.valueOf(IDS.incrementAndGet()));

  /** Sets the value at a JSON pointer. */
  public MadeUpRun with(String pointer, Object value) {
    int slash = pointer.lastIndexOf('/');
    json.withObject(pointer.substring(0, slash))
        .set(pointer.substring(slash + 1), MAPPER.valueToTree(value));
    return this;
  }

  MadeUpRun times(String pointer, double factor) {
    return with(pointer, json.at(pointer).asDouble() * factor);
  }

  public RunResult result() {
    return parse(json.toString(), RunResult.class);
  }

  Path writeTo(Path folder) {
    try {
      Files.writeString(Files.createDirectories(folder).resolve("result.json"), json.toString());
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T parse(String text, Class<T> type) {
    try {
      return Json.parse(text, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
